// The forks that bypass pthread_atfork.
// Signal-safe.
#include "hpcrun/interpose/forks.h"

#include "hpcrun/state/next_function.h"

#include <sched.h>
#include <stdarg.h>

#include "libcommon/primitives/signal_safe.h"

EXPORT pid_t _Fork(void)
{
    return FORK_BY(NEXT_IF_ANY(_Fork, ));
}

struct cloned {
    int (*routine)(void *);
    void *argument;
};

static int run_cloned(void *launch)
{
    const struct cloned *cloned = launch;
    process_after_fork_in_child();
    int status = cloned->routine(cloned->argument);
    process_exit_if_last_thread(status);
    return status;
}

EXPORT int clone(int (*routine)(void *), void *stack, int flags, void *argument, ...)
{
    va_list rest;
    va_start(rest, argument);
    pid_t *parent_id = va_arg(rest, pid_t *);
    void *tls = va_arg(rest, void *);
    pid_t *child_id = va_arg(rest, pid_t *);
    va_end(rest);
    if (flags & (CLONE_VM | CLONE_SETTLS) || !routine || !process_owns_state())
        return NEXT(clone)(routine, stack, flags, argument, parent_id, tls, child_id);
    struct cloned cloned = {routine, argument};
    return FORK_BY(NEXT(clone)(run_cloned, stack, flags, &cloned, parent_id, tls, child_id));
}
