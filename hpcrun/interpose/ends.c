// The ways to end or to fork that run no handlers.
// Signal-safe.
#include "hpcrun/core/interpose.h"
#include "hpcrun/core/process.h"

#include <stdlib.h>
#include <unistd.h>

#include "libcommon/guest/signal_safe.h"

pid_t _Fork(void); // from glibc 2.34

EXPORT void _exit(int status)
{
    process_end(END_EXIT, status & 0xff);
    NEXT(_exit)(status);
    __builtin_unreachable();
}

EXPORT void _Exit(int status) __attribute__((alias("_exit"), nothrow, leaf));

EXPORT void quick_exit(int status)
{
    process_end(END_EXIT, status & 0xff);
    NEXT(quick_exit)(status);
    __builtin_unreachable();
}

EXPORT pid_t _Fork(void)
{
    bool is_ours = process_owns_state();
    process_before_fork();
    pid_t child = NEXT_IF_ANY(_Fork, );
    if (child == 0 && is_ours)
        process_after_fork_in_child();
    else
        process_after_fork_in_parent();
    return child;
}
