// The uses of syscall() that would lose samples, or let one end the program.
// Signal-safe.
#include "hpcrun/core/dispositions.h"
#include "hpcrun/core/signals.h"
#include "hpcrun/interpose/forks.h"

#include <sched.h>
#include <sys/syscall.h>

#include "libcommon/guest/signal_safe.h"

// Not as <unistd.h> has it: both architectures pass variable arguments like fixed ones.
EXPORT long wrapped_syscall(long number, long a, long b, long c, long d, long e,
                            long f) __asm__("syscall");

static bool is_fork(long number, long flags, long stack)
{
#ifdef SYS_fork
    if (number == SYS_fork)
        return true;
#endif
    return number == SYS_clone && !(flags & (CLONE_VM | CLONE_SETTLS)) && !stack;
}

// The kernel's struct sigaction starts with the handler.
__attribute__((noinline)) static bool absorb_reset(int number, const sighandler_t *handler)
{
    return claimed_signals & signal_bit(number) && handler &&
           (*handler == SIG_DFL || *handler == SIG_IGN) && process_owns_state() &&
           dispositions_change(number, &(struct sigaction){.sa_handler = *handler}, NULL) == 0;
}

long wrapped_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    if (is_fork(number, a, b))
        return FORK_BY(NEXT(syscall)(number, a, b, c, d, e, f));
    if (number == SYS_exit_group)
        process_end(END_EXIT, a & 0xff);
    if (number == SYS_rt_sigaction && absorb_reset(a, (const sighandler_t *)b))
        b = 0;
    return NEXT(syscall)(number, a, b, c, d, e, f);
}
