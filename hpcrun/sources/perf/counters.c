#include "hpcrun/sources/perf/counters.h"

#include "hpcrun/core/thread.h"
#include "hpcrun/events/perf_attr.h"
#include "libcommon/guest/raw_syscall.h"

#include <fcntl.h>
#include <sys/ioctl.h>

#include "libcommon/guest/signal_safe.h"

// One system call can take many samples before their signal arrives. But rings count as locked
// memory, of which the first threads must leave enough for the rest.
enum { RING_SIZE = 4 << 10, LARGE_RING_SIZE = 64 << 10, THREADS_WITH_LARGE_RINGS = 8 };

// Lasts as long as the mapping does.
static long signal_at_once(int fd)
{
    struct f_owner_ex owner = {F_OWNER_TID, (pid_t)RAW_SYSCALL(gettid)};
    long status = RAW_SYSCALL(fcntl, fd, F_SETOWN_EX, &owner);
    status = status ? status : RAW_SYSCALL(fcntl, fd, F_SETSIG, PERF_SIGNAL);
    return status ? status : RAW_SYSCALL(fcntl, fd, F_SETFL, O_ASYNC);
}

static long open_member(struct counter *counter, const struct event *event, int leader_fd)
{
    struct perf_event_attr attr = perf_attr_of(event, NULL, false);
    long fd = RAW_SYSCALL(perf_event_open, &attr, 0, -1, leader_fd, PERF_FLAG_FD_CLOEXEC);
    if (fd < 0)
        return fd;
    counter->count = 0;
    long status = ring_map(&counter->ring, (int)fd, 0);
    RAW_SYSCALL(close, fd);
    return status;
}

long counters_open(struct counter *group, const struct event *leader, uint32_t group_size,
                   struct event_rate rate, bool kernel_frames)
{
    struct perf_event_attr attr = perf_attr_of(leader, &rate, kernel_frames);
    *group = (struct counter){.group_size = group_size,
                              .sample_type = attr.sample_type,
                              .rate = rate,
                              .last_node = CCT_NONE,
                              .last_variable_node = CCT_NONE};
    long fd = RAW_SYSCALL(perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (fd < 0)
        return fd;
    bool is_large = !attr.exclude_kernel && thread_live_count() <= THREADS_WITH_LARGE_RINGS;
    long status = ring_map(&group->ring, (int)fd, is_large ? LARGE_RING_SIZE : RING_SIZE);
    for (uint32_t i = 1; i < group_size && !status; i++)
        status = open_member(group + i, leader + i, (int)fd);
    if (!status && !perf_defers_signals())
        status = signal_at_once((int)fd);
    if (!status)
        status = RAW_SYSCALL(ioctl, fd, PERF_EVENT_IOC_ENABLE, 0);
    RAW_SYSCALL(close, fd);
    if (status)
        counters_close(group);
    return status;
}

void counters_close(struct counter *group)
{
    for (uint32_t i = 0; i < group->group_size; i++)
        ring_close(&group[i].ring);
}
