// The uses of syscall() that would lose samples, or let one end the program or a wait.
// Signal-safe.
#include "hpcrun/interpose/forks.h"
#include "hpcrun/interpose/wait.h"
#include "hpcrun/runtime/dispositions.h"
#include "hpcrun/runtime/signals.h"

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

// Not as <unistd.h> has it: both architectures pass variable arguments like fixed ones.
EXPORT long wrapped_syscall(long number, long a, long b, long c, long d, long e,
                            long f) __asm__("syscall");

#ifndef SYS_clone3
#define SYS_clone3 435
#endif

enum { CLONE3_FLAGS = 0, CLONE3_STACK = 5, CLONE3_SIZE_MIN = 64 }; // in its array of arguments

static bool clones_process(uint64_t flags, uint64_t stack)
{
    return !(flags & (CLONE_VM | CLONE_SETTLS)) && !stack;
}

static bool is_fork(long number, long a, long b)
{
#ifdef SYS_fork
    if (number == SYS_fork)
        return true;
#endif
    const uint64_t *arguments = (const uint64_t *)a;
    if (number == SYS_clone3 && arguments && b >= CLONE3_SIZE_MIN)
        return clones_process(arguments[CLONE3_FLAGS], arguments[CLONE3_STACK]);
    return number == SYS_clone && clones_process(a, b);
}

// Not through sigprocmask, which leaves out the signals that libc keeps for itself.
__attribute__((noinline)) static long change_mask(int how, const uint64_t *set, uint64_t *old)
{
    uint64_t was_hidden = thread_signals.hidden, real = set ? signals_hide(how, *set) : 0;
    long result = NEXT(syscall)(SYS_rt_sigprocmask, how, set ? &real : NULL, old, sizeof real);
    if (result == 0 && old)
        *old |= was_hidden;
    return result;
}

// The kernel's struct sigaction starts with the handler.
__attribute__((noinline)) static bool absorb_reset(int number, const sighandler_t *handler)
{
    return claimed_signals & signal_bit(number) && handler &&
           (*handler == SIG_DFL || *handler == SIG_IGN) && process_owns_state() &&
           dispositions_change(number, &(struct sigaction){.sa_handler = *handler}, NULL) == 0;
}

// libc has no function for these two, so C++'s futures, Rust's locks and libaio come here.
__attribute__((noinline)) static long wait_on_futex(long word, int operation, long value,
                                                    const struct timespec *limit, long e, long f)
{
    if ((operation & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET) // Its limit is absolute.
        return WAIT_ON(NEXT(syscall)(SYS_futex, word, operation, value, limit, e, f));
    return WAIT_FOR(limit, NEXT(syscall)(SYS_futex, word, operation, value, left, e, f));
}

__attribute__((noinline)) static long wait_for_io(long context, long least, long most, long events,
                                                  const struct timespec *limit)
{
    return WAIT_FOR(limit, NEXT(syscall)(SYS_io_getevents, context, least, most, events, left));
}

static bool is_futex_wait(int operation)
{
    int command = operation & FUTEX_CMD_MASK;
    return command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET;
}

long wrapped_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    if (number == SYS_futex && d && is_futex_wait(b))
        return wait_on_futex(a, b, c, (const struct timespec *)d, e, f);
    if (number == SYS_io_getevents)
        return wait_for_io(a, b, c, d, (const struct timespec *)e);
    if (number == SYS_nanosleep)
        return nanosleep((const struct timespec *)a, (struct timespec *)b);
    if (number == SYS_clock_nanosleep)
        return fail_with(clock_nanosleep(a, b, (const struct timespec *)c, (struct timespec *)d));
    if (is_fork(number, a, b))
        return FORK_BY(NEXT(syscall)(number, a, b, c, d, e, f));
    if (number == SYS_exit_group)
        process_end(END_EXIT, a);
    if (number == SYS_exit)
        process_exit_if_last_thread(a);
    if (number == SYS_execve)
        return execve((const char *)a, (char **)b, (char **)c);
    if (number == SYS_rt_sigprocmask && d == sizeof(uint64_t) && !thread_is_inside())
        return change_mask(a, (const uint64_t *)b, (uint64_t *)c);
    if (number == SYS_rt_sigaction && absorb_reset(a, (const sighandler_t *)b))
        b = 0;
    return NEXT(syscall)(number, a, b, c, d, e, f);
}
