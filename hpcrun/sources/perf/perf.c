#include "hpcrun/sources/perf/perf.h"

#include "hpcrun/core/signals.h"
#include "hpcrun/events/perf_attr.h"
#include "hpcrun/sources/perf/kernel.h"
#include "hpcrun/sources/perf/metrics.h"
#include "hpcrun/sources/perf/samples.h"
#include "libcommon/guest/clock.h"
#include "libcommon/guest/hash.h"

#include <errno.h>
#include <sys/param.h>

#include "libcommon/guest/signal_safe.h"

// Over each window of signals, the program must get this long between two of them.
enum { WINDOW_SIGNALS = 64, LEAST_GAP_NS = 40 * NS_PER_US };

static const struct event *leaders[EVENT_COUNT_MAX];
static size_t leader_count;
static bool kernel_frames;

static void open_group(struct thread *thread, const struct event *leader, struct event_rate rate)
{
    static atomic_flag told = ATOMIC_FLAG_INIT;
    long status =
        counters_open(perf_group_of(thread, leader), leader,
                      event_list_group_size(&settings.events, leader), rate, kernel_frames);
    if (!status || atomic_flag_test_and_set(&told))
        return;
    PROCESS_SAY("some threads go without ", leader->name, ": ",
                status == -EPERM    ? "no more memory may be locked for it; raise ulimit -l"
                : status == -EMFILE ? "no descriptor is free; raise ulimit -n"
                                    : "the kernel would not open it");
}

static void change_rate(struct thread *thread, const struct event *leader, struct event_rate rate)
{
    counters_close(perf_group_of(thread, leader));
    open_group(thread, leader, rate);
}

// Such events come in bursts, after one of which the kernel's own search for a frequency can leave
// a period longer than the rest of the run. Ours grows from 1, and stays a small part of the total.
static bool is_software_count(const struct event *leader)
{
    return leader->code.type == PERF_TYPE_SOFTWARE && !perf_code_is_clock(&leader->code);
}

// Time and cycles go on while a signal is handled.
static bool starves_program(const struct counter *group, int64_t window_ns)
{
    return window_ns - group->window_handler_ns <
           MAX(group->window_handler_ns, WINDOW_SIGNALS * LEAST_GAP_NS);
}

static struct event_rate rate_after_window(const struct event *leader, const struct counter *group,
                                           int64_t window_ns)
{
    struct event_rate rate = group->rate;
    if (is_software_count(leader)) {
        int64_t wanted_ns = (int64_t)WINDOW_SIGNALS * NS_PER_SECOND / (int64_t)leader->rate.value;
        if (window_ns < wanted_ns)
            rate.value *= 2;
        else if (window_ns > 4 * wanted_ns)
            rate.value = (rate.value + 1) / 2;
    } else if (group->was_throttled || starves_program(group, window_ns)) {
        rate.value = rate.per_second ? (rate.value + 1) / 2 : rate.value * 2;
    }
    return rate;
}

static void adapt_rate(struct thread *thread, const struct event *leader, int64_t entry_ns)
{
    struct counter *group = perf_group_of(thread, leader);
    if (group->is_staggered) {
        change_rate(thread, leader, leader->rate);
        return;
    }
    if (is_software_count(leader) && !leader->rate.per_second)
        return;
    int64_t now_ns = clock_now_ns();
    if (group->window_signals++ == 0)
        group->window_start_ns = entry_ns;
    group->window_handler_ns += now_ns - entry_ns;
    if (group->window_signals < WINDOW_SIGNALS)
        return;
    struct event_rate rate = rate_after_window(leader, group, now_ns - group->window_start_ns);
    group->window_signals = 0;
    group->window_handler_ns = 0;
    if (rate.value != group->rate.value)
        change_rate(thread, leader, rate);
}

static void drop_samples(struct thread *thread, uint32_t node)
{
    (void)node;
    for (size_t i = 0; i < leader_count && thread->sources[SOURCE_PERF]; i++)
        perf_samples_drop(thread, leaders[i]);
}

static int64_t expected_interval_ns(const struct event *leader, const struct counter *group)
{
    struct event_rate rate = group->is_staggered ? leader->rate : group->rate;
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
            sample_finish(thread, leaders[i], nodes[i], now_ns,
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

// `thread` is NULL if the signal interrupted hpcrun.
static void on_signal(struct thread *thread, siginfo_t *info, ucontext_t *context)
{
    (void)info;
    if (thread && thread->sources[SOURCE_PERF])
        take_samples(thread, context);
    else if (current_thread)
        drop_samples(current_thread, CCT_NONE);
}

// The first sample comes at a random point of the first period and stands for a whole one. Threads
// that are shorter than a period then get their fair share, not nothing. The other events of a
// group cannot be weighed so.
static void start_group(struct thread *thread, const struct event *leader)
{
    struct event_rate rate = leader->rate;
    uint64_t period = perf_period_of(leader, rate);
    bool staggers = period > 1 && event_list_group_size(&settings.events, leader) == 1;
    if (staggers)
        rate = (struct event_rate){.value = 1 + hash_mix(thread->tid, clock_now_ns()) % period};
    else if (rate.per_second && is_software_count(leader))
        rate = (struct event_rate){.value = 1};
    open_group(thread, leader, rate);
    perf_group_of(thread, leader)->is_staggered = staggers;
    perf_group_of(thread, leader)->first_count = staggers ? period : 0;
}

static void thread_start_perf(struct thread *thread)
{
    void **counters = &thread->sources[SOURCE_PERF];
    if (!*counters)
        *counters = arena_allocate(&thread->arena, settings.events.count * sizeof(struct counter));
    for (size_t i = 0; i < leader_count && *counters; i++)
        start_group(thread, leaders[i]);
}

static void thread_stop_perf(struct thread *thread)
{
    for (size_t i = 0; i < leader_count && thread->sources[SOURCE_PERF]; i++)
        counters_close(perf_group_of(thread, leaders[i]));
}

// The child has none of the mappings.
static void after_fork(struct thread *inherited)
{
    if (inherited)
        inherited->sources[SOURCE_PERF] = NULL;
}

static bool process_start_perf(const struct event_list *events)
{
    bool counts_in_kernel = false;
    for (uint32_t i = 0; i < events->count; i++) {
        const struct event *event = &events->events[i];
        if (event_uses_perf(event) && event->leader == i) {
            leaders[leader_count++] = event;
            counts_in_kernel |= !event->code.exclude_kernel && event->kind != EVENT_DATACENTRIC;
        }
    }
    if (leader_count == 0)
        return false;
    kernel_frames = counts_in_kernel && kernel_frames_start(settings.directory);
    perf_metrics_add(events);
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
