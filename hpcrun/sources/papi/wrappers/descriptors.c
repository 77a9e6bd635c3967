// Keeps PAPI's descriptors and the program's apart.
#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/papi/papi.h"

#include <errno.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

static long close_around_ours(unsigned first, unsigned last, long flags)
{
    for (unsigned ours; !flags && (ours = hpcrun_papi_next_descriptor(first)) < UINT_MAX;) {
        if (ours > last)
            break;
        if (ours > first && NEXT(syscall)(SYS_close_range, first, ours - 1, 0) != 0)
            return -1;
        if (ours == last)
            return 0;
        first = ours + 1;
    }
    return NEXT(syscall)(SYS_close_range, first, last, flags);
}

// No system call has more than six arguments.
WRAPPER(long, syscall, (long number, long a, long b, long c, long d, long e, long f))
{
    if (number == SYS_close_range)
        return close_around_ours((unsigned)a, (unsigned)b, (unsigned)c);
    long result = NEXT(syscall)(number, a, b, c, d, e, f);
    if (number != SYS_perf_event_open || result < 0)
        return result;
    return hpcrun_papi_adopt((int)result, (int)d < 0, ((struct perf_event_attr *)a)->sample_period);
}

WRAPPER(int, close, (int fd))
{
    if (hpcrun_papi_may_close(fd))
        return NEXT(close)(fd);
    errno = EBADF;
    return -1;
}

WRAPPER(int, close_range, (unsigned first, unsigned last, int flags))
{
    return (int)close_around_ours(first, last, flags);
}

WRAPPER(void, closefrom, (int first))
{
    if (close_around_ours(first < 0 ? 0 : first, UINT_MAX, 0) != 0)
        for (long fd = first, limit = sysconf(_SC_OPEN_MAX); fd < limit; fd++)
            wrapper_of_close((int)fd);
}

WRAPPER(int, dup2, (int from, int to))
{
    hpcrun_papi_lose(to);
    return NEXT(dup2)(from, to);
}

WRAPPER(int, dup3, (int from, int to, int flags))
{
    hpcrun_papi_lose(to);
    return NEXT(dup3)(from, to, flags);
}
