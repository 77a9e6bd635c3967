// The two uses of syscall() that would lose samples or let one end the program.
// Signal-safe.
#include "hpcrun/core/dispositions.h"
#include "hpcrun/core/process.h"
#include "hpcrun/core/signals.h"

#include <sys/syscall.h>

#include "libcommon/guest/signal_safe.h"

// Programs that reset every signal this way mean to reach even those that libc keeps.
static bool resets_claimed_signal(long number, const sighandler_t *kernel_action)
{
    return claimed_signals & signal_bit((int)number) && kernel_action &&
           (*kernel_action == SIG_DFL || *kernel_action == SIG_IGN) && process_owns_state();
}

// Both architectures pass variable arguments like fixed ones, and the call can then end in a jump.
EXPORT long syscall_wrapper(long number, long a, long b, long c, long d, long e,
                            long f) __asm__("syscall");
static long (*real_syscall(void))(long, ...)
{
    long syscall(long, ...);
    return NEXT(syscall);
}

long syscall_wrapper(long number, long a, long b, long c, long d, long e, long f)
{
    if (number == SYS_exit_group)
        process_end(END_EXIT, a & 0xff);
    if (number == SYS_rt_sigaction && resets_claimed_signal(a, (const sighandler_t *)b)) {
        static const struct sigaction reset = {.sa_handler = SIG_DFL},
                                      ignore = {.sa_handler = SIG_IGN};
        dispositions_change(a, *(const sighandler_t *)b == SIG_IGN ? &ignore : &reset, NULL);
        b = 0;
    }
    return real_syscall()(number, a, b, c, d, e, f);
}
