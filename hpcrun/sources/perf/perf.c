// Samples perf events, BLOCKTIME and DATACENTRIC among them, in each thread.
#include "hpcrun/runtime/signals.h"
#include "hpcrun/sources/perf/attr.h"
#include "hpcrun/sources/perf/datacentric.h"
#include "hpcrun/sources/perf/kernel.h"
#include "hpcrun/sources/perf/metrics.h"
#include "hpcrun/sources/perf/samples.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/hash.h"

#include <errno.h>

#include "libcommon/primitives/signal_safe.h"

static const struct event *leaders[EVENT_COUNT_MAX];
static const struct event *originals[EVENT_COUNT_MAX]; // of leaders that are a core type's twin
static size_t leader_count;
static bool kernel_frames;

static void open_group(struct thread *thread, const struct event *leader, struct pace pace)
{
    static atomic_flag told = ATOMIC_FLAG_INIT;
    long status =
        counters_open(perf_group_of(thread, leader), leader,
                      event_list_group_size(&settings.events, leader), pace, kernel_frames);
    if (!status || atomic_flag_test_and_set(&told))
        return;
    PROCESS_SAY("some threads go without ", leader->name, ": ",
                status == -EPERM    ? "no more memory may be locked for it; raise ulimit -l"
                : status == -EMFILE ? "no descriptor is free; raise ulimit -n"
                : status == -EACCES ? "the program has given up the privileges for it"
                                    : "the kernel would not open it");
}

static void adapt_rate(struct thread *thread, const struct event *leader, int64_t entry_ns)
{
    struct counter *group = perf_group_of(thread, leader);
    if (group->was_full ? !pace_adapt_to_full_ring(&group->pace, leader)
                        : !pace_adapt(&group->pace, leader, entry_ns, clock_now_ns()))
        return;
    counters_close(group);
    open_group(thread, leader, group->pace);
}

static void drop_samples(struct thread *thread, uint32_t node)
{
    (void)node;
    for (size_t i = 0; i < leader_count && thread->sources[SOURCE_PERF]; i++)
        perf_samples_drop(thread, leaders[i]);
}

static int64_t expected_interval_ns(const struct event *leader, const struct counter *group)
{
    struct event_rate rate = group->pace.phase == PACE_STAGGERED ? leader->rate : group->pace.rate;
    if (rate.per_second)
        return NS_PER_SECOND / (int64_t)rate.value;
    return perf_code_is_clock(&leader->code) ? (int64_t)rate.value : 0;
}

static void charge_samples(struct thread *thread, const uint64_t *ends, size_t count,
                           ucontext_t *context, int64_t now_ns)
{
    struct call_path path = call_path_of_signal(thread, context);
    uint32_t nodes[EVENT_COUNT_MAX];
    for (size_t i = 0; i < count; i++)
        nodes[i] = perf_samples_charge(thread, leaders[i], ends[i], path);
    // Only now, since this drops the records that are still waiting.
    for (size_t i = 0; i < count; i++)
        if (nodes[i] != CCT_NONE)
            sample_finish(thread, originals[i], nodes[i], now_ns,
                          expected_interval_ns(leaders[i], perf_group_of(thread, leaders[i])));
}

static void take_samples(struct thread *thread, ucontext_t *context)
{
    // Whatever the kernel writes from here on is the handler's own doing.
    uint64_t ends[EVENT_COUNT_MAX], due = 0;
    size_t count = leader_count;
    for (size_t i = 0; i < count; i++) {
        const struct ring *ring = &perf_group_of(thread, leaders[i])->ring;
        ends[i] = ring_end(ring);
        due |= (uint64_t)ring_has_records(ring, ends[i]) << i;
    }
    if (!due)
        return;
    int64_t entry_ns = clock_now_ns();
    if (sampling_is_on())
        charge_samples(thread, ends, count, context, entry_ns);
    drop_samples(thread, CCT_NONE);
    for (; due; due &= due - 1)
        adapt_rate(thread, leaders[__builtin_ctzll(due)], entry_ns);
}

static bool is_sample(const siginfo_t *info)
{
    enum { FROM_PERF = 6 }; // TRAP_PERF
    return info->si_code == FROM_PERF || info->si_code == SI_SIGIO;
}

// A staggered period can be shorter than a signal takes, so it must end even if hpcrun itself
// caused the sample.
static void end_staggering(struct thread *thread)
{
    for (size_t i = 0; i < leader_count; i++) {
        const struct counter *group = perf_group_of(thread, leaders[i]);
        if (group->pace.phase == PACE_STAGGERED && ring_end(&group->ring) > 0)
            adapt_rate(thread, leaders[i], 0);
    }
}

// `thread` is NULL if the signal interrupted hpcrun.
static void on_signal(struct thread *thread, siginfo_t *info, ucontext_t *context)
{
    (void)info;
    if (!current_thread->sources[SOURCE_PERF])
        return;
    if (thread)
        take_samples(thread, context);
    else
        drop_samples(current_thread, CCT_NONE);
    end_staggering(current_thread);
}

static void thread_start_perf(struct thread *thread)
{
    void **counters = &thread->sources[SOURCE_PERF];
    if (!*counters)
        *counters = arena_allocate(&thread->arena, settings.events.count * sizeof(struct counter));
    for (size_t i = 0; i < leader_count && *counters; i++)
        open_group(thread, leaders[i],
                   pace_first(leaders[i], event_list_group_size(&settings.events, leaders[i]) > 1,
                              hash_mix(thread->tid, clock_now_ns())));
}

static void thread_stop_perf(struct thread *thread)
{
    for (size_t i = 0; i < leader_count && thread->sources[SOURCE_PERF]; i++) {
        perf_samples_finish(thread, leaders[i]);
        counters_close(perf_group_of(thread, leaders[i]));
    }
}

// The child has none of the mappings.
static void after_fork(struct thread *inherited)
{
    if (inherited)
        inherited->sources[SOURCE_PERF] = NULL;
    datacentric_after_fork();
}

static bool process_start_perf(const struct event_list *events)
{
    bool counts_in_kernel = false;
    for (uint32_t i = 0; i < events->count; i++) {
        const struct event *event = &events->events[i];
        if (event->source == SOURCE_PERF && event->leader == i) {
            originals[leader_count] = event_list_find(events, event->name);
            leaders[leader_count++] = event;
            counts_in_kernel |= !event->code.exclude_kernel && !event_is(event, "DATACENTRIC");
        }
    }
    if (event_list_find(events, "DATACENTRIC"))
        datacentric_start();
    kernel_frames = counts_in_kernel && kernel_frames_start(settings.directory);
    perf_metrics_add(events);
    for (size_t i = 0; i < leader_count && events->count > 1; i++)
        settings.events.events[leaders[i]->leader].rate = pace_detuned(leaders[i]->rate, i + 1);
    signals_claim(PERF_SIGNAL, is_sample, on_signal);
    return true;
}

const struct source perf_source = {
    .process_start = process_start_perf,
    .thread_start = thread_start_perf,
    .thread_stop = thread_stop_perf,
    .after_fork = after_fork,
    .at_sample = drop_samples,
};
