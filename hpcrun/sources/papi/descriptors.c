#ifdef HAVE_PAPI

#include "hpcrun/sources/papi/descriptors.h"

#include "hpcrun/runtime/sample.h"
#include "hpcrun/sources/papi/papi.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/hash.h"
#include "libcommon/primitives/raw_syscall.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <sys/param.h>
#include <sys/resource.h>

// Ours start in the middle of what the limit allows, or at FIRST_MAX, since the kernel's table
// grows to the highest number in use.
enum { FIRST_MAX = 4096, DESCRIPTOR_LIMIT = 1 << 16 };

THREAD_LOCAL bool papi_is_called_by_us;

static _Atomic uint64_t ours[DESCRIPTOR_LIMIT / 64];
static atomic_bool lost;
// The thread's counters, in the order of the bits of PAPI's overflow vector.
static THREAD_LOCAL struct {
    unsigned count;
    uint64_t staggered;
    struct counter {
        int fd, period;
    } counters[EVENT_COUNT_MAX];
} group;

int hpcrun_papi_adopt(int fd, bool is_leader, uint64_t period)
{
    struct rlimit limit;
    if (!papi_is_called_by_us || getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return fd;
    long moved = RAW_SYSCALL(fcntl, fd, F_DUPFD_CLOEXEC, MIN(limit.rlim_cur / 2, FIRST_MAX));
    RAW_SYSCALL(close, fd);
    if (moved < 0) { // The lower half stays the program's.
        errno = EMFILE;
        return -1;
    }
    fd = (int)moved;
    if (is_leader)
        group.count = 0;
    if (group.count < EVENT_COUNT_MAX)
        group.counters[group.count++] = (struct counter){fd, (int)period};
    if (fd < DESCRIPTOR_LIMIT)
        ours[fd / 64] |= UINT64_C(1) << fd % 64;
    return fd;
}

static bool forget(int fd)
{
    if (fd < 0 || fd >= DESCRIPTOR_LIMIT)
        return false;
    uint64_t bit = UINT64_C(1) << fd % 64;
    return ours[fd / 64] & bit && atomic_fetch_and(&ours[fd / 64], ~bit) & bit;
}

bool hpcrun_papi_may_close(int fd)
{
    if (papi_is_called_by_us)
        forget(fd);
    return fd < 0 || fd >= DESCRIPTOR_LIMIT || !(ours[fd / 64] >> fd % 64 & 1);
}

unsigned hpcrun_papi_next_descriptor(unsigned fd)
{
    for (; fd < DESCRIPTOR_LIMIT; fd = (fd | 63) + 1) {
        uint64_t rest = ours[fd / 64] >> fd % 64;
        if (rest)
            return fd + __builtin_ctzll(rest);
    }
    return UINT_MAX;
}

void hpcrun_papi_lose(int fd)
{
    if (!hpcrun_papi_may_close(fd) && process_is_measured() && forget(fd) &&
        !atomic_exchange(&lost, true))
        PROCESS_SAY("the program has taken a descriptor of PAPI's, so PAPI's events stop here; "
                    "perf events need no descriptors");
}

static bool set_period(int fd, uint64_t period)
{
    return !lost && RAW_SYSCALL(ioctl, fd, PERF_EVENT_IOC_PERIOD, &period) == 0;
}

void papi_descriptors_stagger(void)
{
    group.staggered = 0;
    for (unsigned i = 0; i < group.count; i++) {
        struct counter counter = group.counters[i];
        uint64_t random = hash_mix(hash_mix(i, (uintptr_t)&group), clock_now_ns());
        if (counter.period > 1 && set_period(counter.fd, 1 + random % counter.period))
            group.staggered |= UINT64_C(1) << i;
    }
}

void papi_descriptors_end_staggering(uint64_t counters)
{
    for (uint64_t due = counters & group.staggered; due; due &= due - 1) {
        struct counter counter = group.counters[__builtin_ctzll(due)];
        set_period(counter.fd, counter.period);
    }
    group.staggered &= ~counters;
}

void papi_descriptors_restart_group(void)
{
    int leader = group.counters[0].fd;
    if (lost)
        return;
    RAW_SYSCALL(ioctl, leader, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
    RAW_SYSCALL(ioctl, leader, PERF_EVENT_IOC_DISABLE, 0);
    RAW_SYSCALL(ioctl, leader, PERF_EVENT_IOC_ENABLE, 0);
}

bool papi_descriptors_are_lost(void)
{
    return lost;
}

void papi_descriptors_close(void)
{
    for (unsigned fd = 0; (fd = hpcrun_papi_next_descriptor(fd)) != UINT_MAX;) {
        forget((int)fd);
        RAW_SYSCALL(close, fd);
    }
    lost = false;
}

#endif
