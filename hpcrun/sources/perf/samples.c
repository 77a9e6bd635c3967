#include "hpcrun/sources/perf/samples.h"

#include "hpcrun/sources/perf/attr.h"
#include "hpcrun/sources/perf/datacentric.h"
#include "hpcrun/sources/perf/kernel.h"
#include "hpcrun/sources/perf/metrics.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/raw_syscall.h"
#include "libcommon/recording/recording.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

struct batch {
    struct thread *thread;
    struct counter *group;
    const struct event *leader;
    const struct metric_pair *metrics; // of the group
};

static void remember(struct counter *group, const struct perf_record *record)
{
    for (uint32_t i = 0; i < MIN(group->group_size, record->count_count); i++)
        group[i].count = record->counts[i];
    group->enabled_ns = record->enabled_ns;
    group->running_ns = record->running_ns;
    group->lost_records = false;
}

static void mark_multiplexed(const struct batch *batch)
{
    for (uint32_t i = 0; i < batch->group->group_size; i++)
        recording_mark_multiplexed(batch->metrics[i].by_path);
    if (batch->leader->by_variable)
        recording_mark_multiplexed(batch->metrics->by_variable);
}

// A clock keeps counting in a mode that it takes no samples in.
static bool skips_a_mode(const struct batch *batch)
{
    const struct perf_code *code = &batch->leader->code;
    return perf_code_is_clock(code) && (code->exclude_kernel || code->exclude_user);
}

// The ring fills up within one system call, which the last sample that fitted was in too.
static void charge_lost_counts(const struct batch *batch, uint64_t up_to)
{
    struct counter *group = batch->group;
    if ((int64_t)(up_to - group->count) <= 0 || skips_a_mode(batch))
        return;
    double lost = (double)(up_to - group->count);
    sample_add(batch->thread, group->last_node, batch->metrics->by_path, lost);
    sample_add(batch->thread, group->last_variable_node, batch->metrics->by_variable, lost);
    group->count = up_to;
}

static void charge_variable(const struct batch *batch, const struct perf_record *record,
                            uint32_t access, double weight)
{
    struct thread *thread = batch->thread;
    uint32_t node = datacentric_node(thread, record->data_address, access);
    batch->group->last_variable_node = node;
    sample_add(thread, node, batch->metrics->by_variable, weight);
    for (uint32_t classes = data_source_classify(record->data_source); classes;
         classes &= classes - 1) {
        struct metric_pair pair = perf_metrics.of_data_source[__builtin_ctz(classes)];
        sample_add(thread, access, pair.by_path, 1);
        sample_add(thread, node, pair.by_variable, 1);
    }
}

static uint32_t charge_sample(const struct batch *batch, const struct perf_record *record,
                              struct call_path path)
{
    struct thread *thread = batch->thread;
    struct counter *group = batch->group;
    // The twin of another type of core counts while this one does not.
    double scale = batch->leader->code.core_type
                       ? 1
                       : perf_record_scale(record, group->enabled_ns, group->running_ns);
    if (scale > 1)
        mark_multiplexed(batch);
    uint64_t count = group->first_count    ? group->first_count
                     : skips_a_mode(batch) ? perf_period_of(batch->leader, group->pace.rate)
                                           : record->counts[0] - group->count;
    group->first_count = 0;
    double weight = (double)count * scale;

    if (record->has_exact_user_ip)
        path = call_path_move_leaf(thread, path, record->ip);
    path.node = kernel_frames_append(&thread->profile.bundle.tree, path.node, record->frames,
                                     record->frame_count);
    sample_charge(thread, path, batch->metrics->by_path, weight);
    for (uint32_t i = 1; i < group->group_size; i++)
        sample_add(thread, path.node, batch->metrics[i].by_path,
                   (double)(record->counts[i] - group[i].count) * scale);
    if (batch->leader->by_variable && perf_record_is_access(record))
        charge_variable(batch, record, path.node, weight);
    remember(group, record);
    return group->last_node = path.node;
}

// The switch's own sample came just before, and gave the node.
static void charge_blocked_time(const struct batch *batch, uint64_t resumed_ns)
{
    struct counter *group = batch->group;
    if (group->blocked_since_ns)
        sample_add(batch->thread, group->last_node, perf_metrics.blocked_time,
                   (double)(resumed_ns - group->blocked_since_ns) / NS_PER_SECOND);
    group->blocked_since_ns = 0;
}

// One system call blocked more often than the ring holds. The rest of its time off the CPU is the
// time that has passed, less the time that the event has run.
static void charge_unrecorded_blocking(struct thread *thread, struct counter *group)
{
    int64_t on_cpu_ns = (int64_t)(group->ring.control->time_enabled - group->enabled_ns);
    int64_t off_cpu_ns = clock_now_ns() - (int64_t)group->last_record_ns - MAX(on_cpu_ns, 0);
    sample_add(thread, group->last_node, perf_metrics.blocked_time,
               (double)MAX(off_cpu_ns, 0) / NS_PER_SECOND);
    group->blocked_since_ns = 0;
}

static bool is_hpcruns_code(uint64_t address)
{
    extern const char __ehdr_start[] __attribute__((visibility("hidden")));
    extern const char etext[] __attribute__((visibility("hidden")));
    return address >= (uintptr_t)__ehdr_start && address < (uintptr_t)etext;
}

static void drop_sample(const struct batch *batch, const struct perf_record *record)
{
    remember(batch->group, record);
    batch->group->last_node = batch->group->last_variable_node = CCT_NONE;
}

// Drops the samples if `path` is NULL.
static uint32_t take_records(struct thread *thread, const struct event *leader, uint64_t end,
                             const struct call_path *path)
{
    struct counter *group = perf_group_of(thread, leader);
    struct batch batch = {thread, group, leader, &perf_metrics.of_event[leader->leader]};
    uint64_t bytes[RING_RECORD_MAX / 8];
    uint64_t period = perf_period_of(leader, group->pace.rate);
    uint32_t node = CCT_NONE;
    if (ring_has_records(&group->ring, end))
        group->was_full = ring_is_full(&group->ring, end);
    while (ring_take(&group->ring, end, bytes)) {
        struct perf_record record = perf_record_parse(bytes, group->sample_type);
        group->last_record_ns = MAX(group->last_record_ns, record.time_ns);
        if (leader->code.auxiliary && record.count_count) { // Its count comes first.
            record.counts++;
            record.count_count--;
        }
        if (record.kind == RECORD_SAMPLE && record.count_count == group->group_size) {
            if (group->lost_records && period)
                charge_lost_counts(&batch, record.counts[0] - period);
            if (path && !is_hpcruns_code(record.ip))
                node = charge_sample(&batch, &record, *path);
            else
                drop_sample(&batch, &record);
        } else if (record.kind == RECORD_LOST) {
            group->lost_records = true;
            group->blocked_since_ns = 0;
        } else if (record.kind == RECORD_THROTTLED) {
            group->pace.was_throttled = true;
        } else if (record.kind == RECORD_BLOCKED && group->last_node != CCT_NONE) {
            group->blocked_since_ns = record.time_ns;
        } else if (record.kind == RECORD_RESUMED) {
            charge_blocked_time(&batch, record.time_ns);
        }
    }
    return node;
}

uint32_t perf_samples_charge(struct thread *thread, const struct event *leader, uint64_t end,
                             struct call_path path)
{
    struct counter *group = perf_group_of(thread, leader);
    bool was_full = ring_is_full(&group->ring, end);
    uint32_t node = take_records(thread, leader, end, &path);
    if (was_full && event_is(leader, "BLOCKTIME"))
        charge_unrecorded_blocking(thread, group);
    return node;
}

void perf_samples_drop(struct thread *thread, const struct event *leader)
{
    take_records(thread, leader, ring_end(&perf_group_of(thread, leader)->ring), NULL);
}

void perf_samples_finish(struct thread *thread, const struct event *leader)
{
    struct counter *group = perf_group_of(thread, leader);
    group->pace.phase = PACE_STEADY; // so that no handler opens it again
    atomic_signal_fence(memory_order_seq_cst);
    if (!group->ring.control || !group->was_full || leader->code.type != PERF_TYPE_SOFTWARE)
        return;
    // The kernel shows a software event's count whenever the thread gets a CPU.
    RAW_SYSCALL(nanosleep, &(struct timespec){.tv_nsec = 200 * NS_PER_US}, NULL);
    charge_lost_counts(
        &(struct batch){thread, group, leader, &perf_metrics.of_event[leader->leader]},
        group->ring.control->offset);
}
