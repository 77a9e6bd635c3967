#include "hpcrun/sources/perf/counters.h"

#include "hpcrun/sources/perf/attr.h"
#include "hpcrun/state/thread.h"
#include "libcommon/primitives/descriptors.h"
#include "libcommon/primitives/masked_lock.h"

#include <fcntl.h>
#include <sys/ioctl.h>

#include "libcommon/primitives/signal_safe.h"

// One system call can take many samples before their signal arrives. But rings count as locked
// memory, of which the first threads must leave enough for the rest. They also take time to make,
// so one that serves for one signal is small.
enum { RING_SIZE = 4 << 10, LARGE_RING_SIZE = 64 << 10, THREADS_WITH_LARGE_RINGS = 8 };

struct request {
    struct counter *group;
    const struct event *leader;
    struct perf_event_attr attr; // the leader's
    pid_t tid;
    long status;
};

// Lasts as long as the mapping does.
static long signal_at_once(int fd, pid_t tid)
{
    long status = RAW_SYSCALL(fcntl, fd, F_SETOWN_EX, (&(struct f_owner_ex){F_OWNER_TID, tid}));
    status = status ? status : RAW_SYSCALL(fcntl, fd, F_SETSIG, PERF_SIGNAL);
    return status ? status : RAW_SYSCALL(fcntl, fd, F_SETFL, O_ASYNC);
}

// Of an event that only counts, and that `ring` keeps open. The caller closes the descriptor.
static long open_counting(const struct request *request, struct perf_code code, long leader_fd,
                          struct ring *ring)
{
    struct perf_event_attr attr = perf_attr_of_code(code);
    long fd =
        RAW_SYSCALL(perf_event_open, &attr, request->tid, -1, leader_fd, PERF_FLAG_FD_CLOEXEC);
    long status = fd < 0 ? 0 : ring_map(ring, (int)fd, 0);
    if (status)
        RAW_SYSCALL(close, fd);
    return status ? status : fd;
}

static long open_member(const struct request *request, uint32_t index, long leader_fd)
{
    request->group[index].count = 0;
    long fd =
        open_counting(request, request->leader[index].code, leader_fd, &request->group[index].ring);
    return fd < 0 ? fd : RAW_SYSCALL(close, fd);
}

// `auxiliary_fd` is -1, or leads the group in the kernel's eyes.
static void open_group(struct request *request, long auxiliary_fd)
{
    long fd = RAW_SYSCALL(perf_event_open, &request->attr, request->tid, -1, auxiliary_fd,
                          PERF_FLAG_FD_CLOEXEC);
    request->status = fd;
    if (fd < 0)
        return;
    bool is_large = !request->attr.exclude_kernel && request->group->pace.phase != PACE_STAGGERED &&
                    live_thread_count <= THREADS_WITH_LARGE_RINGS;
    long status = ring_map(&request->group->ring, (int)fd, is_large ? LARGE_RING_SIZE : RING_SIZE);
    for (uint32_t i = 1; i < request->group->group_size && !status; i++)
        status = open_member(request, i, auxiliary_fd < 0 ? fd : auxiliary_fd);
    if (!status && !perf_defers_signals())
        status = signal_at_once((int)fd, request->tid);
    request->status = status ? status : RAW_SYSCALL(ioctl, fd, PERF_EVENT_IOC_ENABLE, 0);
    RAW_SYSCALL(close, fd);
}

static void open_request(void *argument)
{
    struct request *request = argument;
    const struct perf_code *code = &request->leader->code;
    if (!code->auxiliary) {
        open_group(request, -1);
        return;
    }
    long fd = open_counting(request, perf_code_of_auxiliary(code), -1, &request->group->auxiliary);
    request->status = fd;
    if (fd < 0)
        return;
    open_group(request, fd);
    RAW_SYSCALL(close, fd);
}

long counters_open(struct counter *group, const struct event *leader, uint32_t group_size,
                   struct pace pace, bool kernel_frames)
{
    struct request request = {.group = group,
                              .leader = leader,
                              .attr = perf_attr_of(leader, &pace.rate, kernel_frames),
                              .tid = (pid_t)RAW_SYSCALL(gettid)};
    *group = (struct counter){
        .group_size = group_size,
        .sample_type = request.attr.sample_type,
        .pace = pace,
        .first_count = pace.phase == PACE_STAGGERED ? perf_period_of(leader, leader->rate) : 0,
        .last_node = CCT_NONE,
        .last_variable_node = CCT_NONE};
    bool is_alone = request.tid == RAW_SYSCALL(getpid) && live_thread_count == 1;
    if (is_alone) { // A handler could not close the event while its descriptor is open.
        uint64_t mask = signal_mask_change(SIG_SETMASK, UINT64_MAX);
        open_request(&request);
        signal_mask_change(SIG_SETMASK, mask);
    }
    // Running apart also helps a program that has used up its descriptors.
    if (!is_alone || request.status == -EMFILE)
        descriptors_run_apart(open_request, &request);
    if (request.status)
        counters_close(group);
    return request.status;
}

void counters_close(struct counter *group)
{
    for (uint32_t i = 0; i < group->group_size; i++)
        ring_close(&group[i].ring);
    ring_close(&group->auxiliary);
}
