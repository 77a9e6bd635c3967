// Samples CPUTIME or REALTIME, with a POSIX timer for each thread.
// Signal-safe.
#include "hpcrun/callpath/python/gil.h"
#include "hpcrun/runtime/affinity.h"
#include "hpcrun/runtime/sample.h"
#include "hpcrun/runtime/signals.h"
#include "hpcrun/sources/timer/grid.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/hash.h"
#include "libcommon/primitives/raw_syscall.h"
#include "libcommon/recording/recording.h"

#include <sys/param.h>
#include <sys/resource.h>

#include "libcommon/primitives/signal_safe.h"

enum {
    // Delivering a signal takes tens of microseconds in a virtual machine, whatever we then do.
    INTERVAL_MIN_NS = 100 * NS_PER_US,
    // REALTIME wakes blocked threads too. Beyond a few, they get a CPU at most this often in all.
    WAKE_INTERVAL_MIN_NS = 150 * NS_PER_US,
    FREE_THREADS_PER_CPU = 4,
    // The handler gets at most one part in this many of the thread's time.
    INTERVALS_PER_COST = 5,
    // Its cost is timed at every so many samples, and believed once it is high several times over.
    TIMED_EVERY = 16,
    SLOW_STREAK = 4,
    // A thread that is off the CPU for less is not asked why. One preemption lasts at most the
    // second.
    ABSENCE_MIN_NS = 500 * NS_PER_US,
    PREEMPTION_MAX_NS = 30 * NS_PER_MS,
};

static struct {
    const struct event *event;
    bool counts_cpu;
    clockid_t clock;
    uint32_t metric, gil_metric;
    struct grid grid;
    int64_t ns_per_thread; // the least interval for each live thread
} timing;

static THREAD_LOCAL struct timer {
    int id;
    bool exists;
    uint8_t until_timed, slow_count;
    int64_t last_ns;          // on the event's clock
    int64_t seen_ns;          // the same on CLOCK_MONOTONIC
    long sleeps, preemptions; // as last counted
    int64_t span_ns;          // that the first sample stands for; 0 after it
    int64_t excess_ns;        // by which that was more than the time that had passed
    int64_t interval_ns;      // longer than the period while backing off
    int64_t least_cost_ns;    // in the current streak
} timer;

// The time of ended threads less what their samples weighed.
static _Atomic int64_t unsampled_ns;

static void set_timer(int flags, int64_t first_ns, int64_t interval_ns)
{
    struct itimerspec times = {.it_value = timespec_from_ns(first_ns),
                               .it_interval = timespec_from_ns(interval_ns)};
    RAW_SYSCALL(timer_settime, timer.id, flags, &times, NULL);
}

// A CPU timer is set to expire half way between two ticks, so that it fires at the second. One that
// is to fire at every tick must not miss any for the time that interrupts take.
static void set_cpu_timer(int64_t first_ns)
{
    int64_t tick_ns = timing.grid.tick_ns;
    set_timer(0, first_ns, timer.interval_ns == tick_ns ? tick_ns / 2 : timer.interval_ns);
}

// Makes the next sample fall on the grid, if the thread keeps its CPU until then.
static void arm(int64_t now_ns, int64_t interval_ns)
{
    timer.interval_ns = interval_ns;
    if (!timing.counts_cpu) {
        set_timer(TIMER_ABSTIME, grid_next(&timing.grid, now_ns, interval_ns), interval_ns);
        return;
    }
    int64_t tick_ns = timing.grid.tick_ns, last_tick_ns = now_ns - now_ns % tick_ns;
    int64_t due_ns = grid_next(&timing.grid, last_tick_ns + interval_ns / 2, interval_ns);
    set_cpu_timer(due_ns - last_tick_ns - tick_ns / 2);
}

static int64_t shortest_interval(void)
{
    return grid_interval(&timing.grid, timing.ns_per_thread * live_thread_count -
                                           FREE_THREADS_PER_CPU * WAKE_INTERVAL_MIN_NS);
}

// A handler that is slower than the interval would starve the program. One slow sample is only a
// cache miss or another process's turn, so what counts is the cheapest of several.
static void adapt_interval(int64_t began_ns)
{
    int64_t now_ns = clock_now_ns(), cost_ns = now_ns - began_ns;
    timer.least_cost_ns = timer.slow_count ? MIN(timer.least_cost_ns, cost_ns) : cost_ns;
    int64_t affordable = timer.least_cost_ns * INTERVALS_PER_COST;
    if (affordable > timer.interval_ns && ++timer.slow_count < SLOW_STREAK)
        return;
    int64_t shortest = shortest_interval(), needed = MAX(affordable, shortest);
    // The margin keeps the timer from being set at every sample.
    int64_t next = needed == shortest ? shortest : grid_interval(&timing.grid, needed * 5 / 4);
    if (needed > timer.interval_ns || next < timer.interval_ns)
        arm(now_ns, next);
    timer.slow_count = 0;
    timer.until_timed = timer.interval_ns > timing.grid.step_ns ? 0 : TIMED_EVERY;
}

static bool is_from_timer(const siginfo_t *info)
{
    return info->si_code == SI_TIMER && info->si_value.sival_ptr == &timing;
}

// Short threads can keep step with the kernel's tick and be hit too seldom or too often. Their
// successors' first samples make up for that, within bounds.
static int64_t first_weight(int64_t elapsed_ns)
{
    int64_t amends = MIN(MAX(unsampled_ns, -timer.span_ns / 2), 4 * timer.span_ns);
    unsampled_ns -= amends;
    int64_t weight = MAX(elapsed_ns, timer.span_ns);
    timer.excess_ns = weight - elapsed_ns;
    return weight + amends;
}

static void stand_by(struct profile *profile, int64_t now_ns)
{
    if (process_holds & (HOLD_STOPPED | HOLD_ENDED))
        set_timer(0, 0, 0);
    else
        profile_trace_no_activity(profile, now_ns);
}

// Of a time off the CPU, what was not sleep. The kernel counts the two kinds of switch, and tells
// their times only through a file.
static int64_t preempted_part(int64_t absent_ns)
{
    struct rusage usage = {0};
    RAW_SYSCALL(getrusage, RUSAGE_THREAD, &usage);
    long sleeps = usage.ru_nvcsw - timer.sleeps, preemptions = usage.ru_nivcsw - timer.preemptions;
    timer.sleeps = usage.ru_nvcsw;
    timer.preemptions = usage.ru_nivcsw;
    return sleeps ? preemptions * MIN(absent_ns / (sleeps + preemptions), PREEMPTION_MAX_NS)
                  : absent_ns;
}

// A CPU timer leaves the grid whenever its thread leaves the CPU.
static void follow_cpu_sample(struct thread *thread, uint32_t node, int64_t now_ns,
                              int64_t absent_ns)
{
    const struct grid *grid = &timing.grid;
    if (absent_ns > ABSENCE_MIN_NS)
        thread->profile.stored->numbers.preempted_ns += preempted_part(absent_ns);
    uint64_t instant = grid_instant(grid, now_ns);
    bool is_late = now_ns - grid_time(grid, instant) >= grid->tick_ns;
    if (is_late)
        arm(now_ns, timer.interval_ns);
    if (!timing.event->traced)
        bounded_trace_note(&thread->profile, node, instant, instant, is_late);
    sample_finish(thread, timing.event, node, now_ns, timer.interval_ns);
}

// A thread that could not take its sample has been at that place since it was due.
static void follow_real_sample(struct thread *thread, uint32_t node, int64_t now_ns,
                               int64_t before_ns)
{
    const struct grid *grid = &timing.grid;
    int64_t due_ns = grid_next(grid, before_ns, timer.interval_ns);
    if (now_ns - due_ns > ABSENCE_MIN_NS)
        thread->profile.stored->numbers.preempted_ns += now_ns - due_ns;
    uint64_t instant = grid_instant(grid, now_ns);
    if (!timing.event->traced)
        bounded_trace_note(&thread->profile, node, MIN(grid_instant(grid, before_ns) + 1, instant),
                           instant, false);
    else if (now_ns - due_ns >= timer.interval_ns)
        profile_trace(&thread->profile, node, due_ns, 0);
    sample_finish(thread, timing.event, node, now_ns, 0);
}

// The time of a sample that cannot be taken goes to the next one.
static void on_timer(struct thread *thread, siginfo_t *info, ucontext_t *context)
{
    (void)info;
    if (!thread) {
        bool is_starting_or_stopping = timer.span_ns || process_holds & HOLD_ENDED;
        current_thread->profile.stored->lost_samples += !is_starting_or_stopping;
        return;
    }
    int64_t now = clock_now_ns();
    int64_t reading = timing.counts_cpu ? clock_read_ns(CLOCK_THREAD_CPUTIME_ID) : now;
    int64_t elapsed = reading - timer.last_ns;
    int64_t weight = timer.span_ns ? first_weight(elapsed) : elapsed;
    int64_t before = timer.seen_ns;
    timer.last_ns = reading;
    timer.seen_ns = now;
    timer.span_ns = 0;
    if (!sampling_is_on()) {
        stand_by(&thread->profile, now);
        return;
    }
    if (timing.counts_cpu)
        thread->profile.stored->cpu_ns = reading + thread->cpu_offset_ns;
    struct call_path path = call_path_of_signal(thread, context);
    sample_charge(thread, path, timing.metric, (double)weight * (1.0 / NS_PER_SECOND));
    if (thread->python)
        sample_add(thread, path.node, timing.gil_metric,
                   (double)weight * gil_count_waiters(thread) / NS_PER_SECOND);
    if (timing.counts_cpu)
        follow_cpu_sample(thread, path.node, now, now - before - elapsed);
    else
        follow_real_sample(thread, path.node, now, before);
    if (timer.until_timed)
        timer.until_timed--;
    else
        adapt_interval(now);
}

static bool start_process(const struct event_list *events)
{
    timing.event = event_list_first_of(events, SOURCE_TIMER);
    bool cpu = event_is(timing.event, "CPUTIME");
    timing.counts_cpu = cpu;
    timing.clock = cpu ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    int64_t period_ns = MAX(MIN(timing.event->rate.value, INT32_MAX) * NS_PER_US, INTERVAL_MIN_NS);
    struct timespec tick = {0};
    if (cpu)
        RAW_SYSCALL(clock_getres, CLOCK_MONOTONIC_COARSE, &tick);
    else
        timing.ns_per_thread = WAKE_INTERVAL_MIN_NS / MAX(affinity_of(0).count, 1);
    timing.grid = grid_new(period_ns, cpu ? MAX(timespec_to_ns(&tick), INTERVAL_MIN_NS) : 0);
    timing.metric = recording_add_metric(
        cpu ? "CPUTIME (sec)" : "REALTIME (sec)",
        cpu ? "Time on a CPU" : "Time, running or blocked",
        (struct metric_facts){SAMPLING_BY_PERIOD, (double)timing.grid.step_ns / NS_PER_SECOND,
                              .unit = UNIT_SECONDS,
                              .role = cpu ? METRIC_CPU_TIME : METRIC_REAL_TIME});
    timing.gil_metric = recording_add_metric(
        "GIL Wait Caused (sec)", "Other threads' waiting for Python's GIL, at its holder",
        (struct metric_facts){
            .unit = UNIT_SECONDS, .role = METRIC_GIL_WAIT_CAUSED, .is_optional = true});
    signals_claim(TIMER_SIGNAL, is_from_timer, on_timer);
    return true;
}

// The first sample comes at a random point of a span and stands for all of it. So threads that
// live for less than a period get their right total between them.
static void start_thread(struct thread *thread)
{
    struct sigevent notice = {.sigev_notify = SIGEV_THREAD_ID,
                              .sigev_signo = TIMER_SIGNAL,
                              .sigev_value.sival_ptr = &timing,
                              ._sigev_un._tid = thread->tid};
    if (thread->is_main)
        grid_record(&timing.grid);
    int64_t now = clock_now_ns();
    timer = (struct timer){.last_ns = timing.counts_cpu ? clock_read_ns(timing.clock) : now,
                           .seen_ns = now};
    long result = RAW_SYSCALL(timer_create, timing.clock, &notice, &timer.id);
    if (result != 0) {
        process_stop_measuring("cannot create a timer", -result);
        return;
    }
    timer.exists = true;
    int64_t interval = timer.interval_ns = shortest_interval();
    bool at_next_tick = interval <= 2 * timing.grid.tick_ns;
    timer.span_ns = at_next_tick ? timing.grid.tick_ns : interval;
    uint64_t random = hash_mix(hash_mix(0, timer.last_ns), thread->tid);
    if (timing.counts_cpu)
        set_cpu_timer(1 + (at_next_tick ? 0 : random % interval));
    else
        arm(now, interval);
}

static void stop_thread(struct thread *thread)
{
    (void)thread;
    if (!timer.exists)
        return;
    RAW_SYSCALL(timer_delete, timer.id);
    timer.exists = false;
    if (sampling_is_on())
        unsampled_ns += clock_read_ns(timing.clock) - timer.last_ns - timer.excess_ns;
}

static void forget_threads(struct thread *inherited)
{
    (void)inherited;
    unsampled_ns = 0;
}

const struct source timer_source = {
    .process_start = start_process,
    .thread_start = start_thread,
    .thread_stop = stop_thread,
    .after_fork = forget_threads,
};
