// Keeps the claimed signals unblocked, and out of the hands of calls that wait for signals.
// Signal-safe.
#include "hpcrun/interpose/wait.h"
#include "hpcrun/runtime/signals.h"
#include "libcommon/primitives/masked_lock.h"

#include <sys/signalfd.h>

#include "libcommon/primitives/signal_safe.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

EXPORT int pthread_sigmask(int how, const sigset_t *set, sigset_t *old)
{
    uint64_t was_hidden = thread_signals.hidden;
    sigset_t real = {{set ? signals_hide(how, signal_bits(set)) : 0}};
    int error = NEXT(pthread_sigmask)(how, set ? &real : NULL, old);
    if (!error && old)
        old->__val[0] |= was_hidden;
    return error;
}

EXPORT int sigprocmask(int how, const sigset_t *set, sigset_t *old)
{
    return fail_with(pthread_sigmask(how, set, old));
}

EXPORT int signalfd(int fd, const sigset_t *set, int flags)
{
    sigset_t real;
    return NEXT(signalfd)(fd, signals_without_claimed(set, &real), flags);
}

EXPORT int sigsuspend(const sigset_t *mask)
{
    sigset_t real;
    return WAIT_ON(NEXT(sigsuspend)(signals_without_claimed(mask, &real)));
}

// System V's calls, which libc builds on its own copies of those above.
EXPORT int sighold(int number)
{
    return signal_bit(number) & claimed_signals
               ? sigprocmask(SIG_BLOCK, &(sigset_t){{signal_bit(number)}}, NULL)
               : NEXT(sighold)(number);
}

EXPORT int sigrelse(int number)
{
    signals_hide(SIG_UNBLOCK, signal_bit(number));
    return NEXT(sigrelse)(number);
}

EXPORT int __xpg_sigpause(int number)
{
    return WAIT_ON(NEXT(__xpg_sigpause)(number));
}

// A claimed signal is waited for only while one of the program's own is pending.
static int wait_for_signal(const sigset_t *set, siginfo_t *info, const struct timespec *timeout)
{
    sigset_t real = {{signal_bits(set) & (~claimed_signals | thread_signals.deferred)}};
    siginfo_t taken;
    int number;
    do // A sample may be queued ahead of it.
        number = NEXT(sigtimedwait)(&real, &taken, timeout);
    while (number > 0 && signals_is_sample(&taken));
    if (number > 0 && info)
        *info = taken;
    if (thread_signals.deferred & signal_bit(number)) {
        thread_signals.deferred &= ~signal_bit(number);
        signal_mask_change(SIG_UNBLOCK, signal_bit(number));
    }
    return number;
}

EXPORT int sigtimedwait(const sigset_t *set, siginfo_t *info, const struct timespec *timeout)
{
    return WAIT_FOR(timeout, wait_for_signal(set, info, left));
}

EXPORT int sigwaitinfo(const sigset_t *set, siginfo_t *info)
{
    return WAIT_ON(wait_for_signal(set, info, NULL));
}

EXPORT int sigwait(const sigset_t *set, int *number)
{
    int saved_errno = errno, result;
    while ((result = wait_for_signal(set, NULL, NULL)) < 0 && errno == EINTR)
        ;
    int error = result < 0 ? errno : 0;
    if (!error)
        *number = result;
    errno = saved_errno;
    return error;
}
