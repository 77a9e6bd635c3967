// sigaction, and the older calls that libc builds on its own copy of it.
// Signal-safe.
#include "hpcrun/runtime/dispositions.h"
#include "hpcrun/runtime/signals.h"

#include <errno.h>
#include <stdatomic.h>

#include "libcommon/primitives/signal_safe.h"

#define SAME_AS(function) __attribute__((alias(#function), nothrow, leaf))

static _Atomic uint64_t interrupting; // as siginterrupt has asked

EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    return dispositions_change(number, action, old);
}

static sighandler_t set_handler(int number, sighandler_t handler, uint64_t mask, int flags)
{
    struct sigaction old, action = {.sa_handler = handler, .sa_mask = {{mask}}, .sa_flags = flags};
    if (handler == SIG_ERR) {
        errno = EINVAL;
        return SIG_ERR;
    }
    return dispositions_change(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

EXPORT sighandler_t signal(int number, sighandler_t handler)
{
    uint64_t bit = signal_bit(number);
    return set_handler(number, handler, bit, interrupting & bit ? 0 : SA_RESTART);
}
EXPORT sighandler_t bsd_signal(int number, sighandler_t handler) SAME_AS(signal);
EXPORT sighandler_t ssignal(int number, sighandler_t handler) SAME_AS(signal);

EXPORT sighandler_t sysv_signal(int number, sighandler_t handler)
{
    return set_handler(number, handler, 0, (int)(SA_RESETHAND | SA_NODEFER));
}
EXPORT sighandler_t __sysv_signal(int number, sighandler_t handler) SAME_AS(sysv_signal);

EXPORT int siginterrupt(int number, int interrupts)
{
    struct sigaction action;
    if (dispositions_change(number, NULL, &action) != 0)
        return -1;
    if (interrupts) {
        interrupting |= signal_bit(number);
        action.sa_flags &= ~SA_RESTART;
    } else {
        interrupting &= ~signal_bit(number);
        action.sa_flags |= SA_RESTART;
    }
    return dispositions_change(number, &action, NULL);
}

EXPORT int sigignore(int number)
{
    return set_handler(number, SIG_IGN, 0, 0) == SIG_ERR ? -1 : 0;
}

EXPORT sighandler_t sigset(int number, sighandler_t handler)
{
    struct sigaction old, action = {.sa_handler = handler};
    sigset_t set = {{signal_bit(number)}}, blocked;
    if (dispositions_change(number, handler == SIG_HOLD ? NULL : &action, &old) != 0 ||
        sigprocmask(handler == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, &set, &blocked) != 0)
        return SIG_ERR;
    return signal_bits(&blocked) & signal_bit(number) ? SIG_HOLD : old.sa_handler;
}
