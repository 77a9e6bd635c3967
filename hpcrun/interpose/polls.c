// Waits for descriptors that last as long as they would without samples.
// Signal-safe.
#include "hpcrun/interpose/wait.h"
#include "hpcrun/runtime/signals.h"
#include "libcommon/primitives/clock.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

#include "libcommon/primitives/signal_safe.h"

_Noreturn void __chk_fail(void);

// A negative number of milliseconds is no limit, and so is NULL.
static const struct timespec *from_ms(int ms, struct timespec *time)
{
    *time = timespec_from_ns((int64_t)ms * NS_PER_MS);
    return ms < 0 ? NULL : time;
}

static int to_ms(const struct timespec *time)
{
    return time ? (timespec_to_ns(time) + NS_PER_MS - 1) / NS_PER_MS : -1;
}

EXPORT int poll(struct pollfd *fds, nfds_t count, int ms)
{
    struct timespec time;
    return WAIT_FOR(from_ms(ms, &time), NEXT(poll)(fds, count, to_ms(left)));
}

EXPORT int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                 const sigset_t *mask)
{
    sigset_t real;
    mask = signals_without_claimed(mask, &real);
    return WAIT_FOR(timeout, NEXT(ppoll)(fds, count, left, mask));
}

EXPORT int __poll_chk(struct pollfd *fds, nfds_t count, int ms, size_t size)
{
    if (size / sizeof *fds < count)
        __chk_fail();
    return poll(fds, count, ms);
}

EXPORT int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                       const sigset_t *mask, size_t size)
{
    if (size / sizeof *fds < count)
        __chk_fail();
    return ppoll(fds, count, timeout, mask);
}

// select also tells its caller how much time was left.
EXPORT int select(int count, fd_set *readable, fd_set *writable, fd_set *failed,
                  struct timeval *timeout)
{
    struct timespec limit = {0};
    if (timeout && timeout->tv_usec >= 0 && timeout->tv_usec <= INT32_MAX) {
        limit = timespec_from_ns(timeout->tv_usec * NS_PER_US);
        limit.tv_sec += timeout->tv_sec < INT32_MAX ? timeout->tv_sec : INT32_MAX;
    }
    struct blocking_call wait;
    hpcrun_wait_begin(&wait, CLOCK_MONOTONIC, &limit);
    int result;
    while ((result = NEXT(select)(count, readable, writable, failed, timeout)) == -1 &&
           hpcrun_wait_resumes(&wait, errno))
        if (timeout)
            *timeout = (struct timeval){wait.left.tv_sec, wait.left.tv_nsec / NS_PER_US + 1};
    return result;
}

EXPORT int pselect(int count, fd_set *readable, fd_set *writable, fd_set *failed,
                   const struct timespec *timeout, const sigset_t *mask)
{
    sigset_t real;
    mask = signals_without_claimed(mask, &real);
    return WAIT_FOR(timeout, NEXT(pselect)(count, readable, writable, failed, left, mask));
}

EXPORT int epoll_wait(int fd, struct epoll_event *events, int count, int ms)
{
    struct timespec time;
    return WAIT_FOR(from_ms(ms, &time), NEXT(epoll_wait)(fd, events, count, to_ms(left)));
}

EXPORT int epoll_pwait(int fd, struct epoll_event *events, int count, int ms, const sigset_t *mask)
{
    struct timespec time;
    sigset_t real;
    mask = signals_without_claimed(mask, &real);
    return WAIT_FOR(from_ms(ms, &time), NEXT(epoll_pwait)(fd, events, count, to_ms(left), mask));
}

EXPORT int epoll_pwait2(int fd, struct epoll_event *events, int count,
                        const struct timespec *timeout, const sigset_t *mask)
{
    sigset_t real;
    mask = signals_without_claimed(mask, &real);
    return WAIT_FOR(timeout, NEXT_IF_ANY(epoll_pwait2, fd, events, count, left, mask));
}
