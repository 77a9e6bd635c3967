#include "hpcrun/sources/perf/pace.h"

#include "hpcrun/sources/perf/attr.h"
#include "libcommon/primitives/clock.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

enum {
    // Over each window of signals, the program must get this long between two of them.
    WINDOW_SIGNALS = 64,
    LEAST_GAP_NS = 40 * NS_PER_US,
    // A growing period starts at one part in this many, and doubles after as many signals.
    GROWTH_SIGNALS = 16,
    // Some CPUs refuse shorter periods.
    HARDWARE_PERIOD_MIN = 256,
    // Below this, a signal's own counts can fill the ring, or have the event throttled.
    FLOODING_PERIOD = 8192,
    DETUNING_PARTS = 128,
};

uint64_t perf_period_of(const struct event *leader, struct event_rate rate)
{
    if (!rate.per_second)
        return rate.value;
    return perf_code_is_clock(&leader->code) ? NS_PER_SECOND / rate.value : 0;
}

struct event_rate pace_detuned(struct event_rate rate, size_t position)
{
    uint64_t shift = rate.value / DETUNING_PARTS * position;
    rate.value = rate.per_second ? rate.value - shift : MIN(rate.value + shift, INT64_MAX);
    return rate;
}

// Such events come in bursts, after one of which the kernel's own search for a frequency can leave
// a period longer than the rest of the run. Ours grows from 1, and stays a small part of the total.
static bool is_software_count(const struct event *leader)
{
    return leader->code.type == PERF_TYPE_SOFTWARE && !perf_code_is_clock(&leader->code);
}

static struct pace growing(const struct event *leader, uint64_t period)
{
    if (period < perf_period_of(leader, leader->rate))
        return (struct pace){PACE_GROWING, .rate.value = period};
    return (struct pace){PACE_STEADY, .rate = leader->rate};
}

struct pace pace_first(const struct event *leader, bool has_group, uint64_t random)
{
    uint64_t period = perf_period_of(leader, leader->rate);
    if (leader->rate.per_second && is_software_count(leader))
        return (struct pace){PACE_STEADY, .rate.value = 1};
    if (has_group || period <= 1) // Cycles pass at least as fast as nanoseconds.
        return growing(leader, MAX(period / GROWTH_SIGNALS,
                                   is_software_count(leader) ? 1 : CLOCK_PERIOD_MIN_NS));
    uint64_t least = leader->code.type == PERF_TYPE_SOFTWARE ? 1 : HARDWARE_PERIOD_MIN;
    return (struct pace){PACE_STAGGERED,
                         .rate.value = MAX(1 + random % period, MIN(least, period))};
}

static struct event_rate halved(struct event_rate rate)
{
    rate.value = rate.per_second ? (rate.value + 1) / 2 : rate.value * 2;
    return rate;
}

// But never above `most`, which is of the same kind.
static struct event_rate doubled(struct event_rate rate, struct event_rate most)
{
    rate.value =
        rate.per_second ? MIN(rate.value * 2, most.value) : MAX(rate.value / 2, most.value);
    return rate;
}

// The kernel's search for a frequency starts at a period of 1, which it may throttle at any rate.
static bool is_throttled(const struct pace *pace)
{
    return pace->was_throttled && !pace->rate.per_second;
}

static struct event_rate rate_after_window(const struct pace *pace, const struct event *leader,
                                           int64_t window_ns)
{
    struct event_rate rate = pace->rate;
    if (is_software_count(leader)) {
        if (!leader->rate.per_second)
            return rate;
        int64_t wanted_ns = (int64_t)WINDOW_SIGNALS * NS_PER_SECOND / (int64_t)leader->rate.value;
        return window_ns < wanted_ns       ? halved(rate)
               : window_ns > 4 * wanted_ns ? doubled(rate, (struct event_rate){.value = 1})
                                           : rate;
    }
    // Time and cycles go on while a signal is handled.
    int64_t left_ns = window_ns - pace->window_handler_ns;
    int64_t needed_ns = MAX(pace->window_handler_ns, WINDOW_SIGNALS * LEAST_GAP_NS);
    if (left_ns < needed_ns || is_throttled(pace))
        return halved(rate);
    return left_ns > 8 * needed_ns && !pace->is_at_limit ? doubled(rate, leader->rate) : rate;
}

// Counts are lost for as long as a flood lasts, so it cannot wait for the end of a window.
static bool end_flood(struct pace *pace, const struct event *leader)
{
    if (leader->code.type == PERF_TYPE_SOFTWARE || pace->rate.per_second ||
        pace->rate.value >= FLOODING_PERIOD)
        return false;
    *pace = (struct pace){PACE_STEADY, .rate.value = MAX(leader->rate.value, FLOODING_PERIOD),
                          .is_at_limit = leader->rate.value < FLOODING_PERIOD};
    return true;
}

// What one long system call counted beyond the ring comes with the next record, and would be lost
// if the event were opened again.
bool pace_adapt_to_full_ring(struct pace *pace, const struct event *leader)
{
    bool is_again = pace->has_filled;
    pace->has_filled = true;
    return is_again && end_flood(pace, leader);
}

bool pace_adapt(struct pace *pace, const struct event *leader, int64_t entry_ns, int64_t now_ns)
{
    pace->has_filled = false;
    if (pace->was_throttled && end_flood(pace, leader))
        return true;
    if (pace->phase == PACE_STAGGERED) {
        *pace = (struct pace){PACE_STEADY, .rate = leader->rate};
        return true;
    }
    if (pace->window_signals++ == 0)
        pace->window_start_ns = entry_ns;
    pace->window_handler_ns += now_ns - entry_ns;
    if (pace->window_signals < (pace->phase == PACE_GROWING ? GROWTH_SIGNALS : WINDOW_SIGNALS))
        return false;
    struct event_rate old = pace->rate;
    if (pace->phase == PACE_GROWING)
        *pace = growing(leader, 2 * old.value);
    else
        *pace = (struct pace){PACE_STEADY,
                              rate_after_window(pace, leader, now_ns - pace->window_start_ns),
                              .is_at_limit = pace->is_at_limit || is_throttled(pace)};
    return pace->rate.value != old.value || pace->rate.per_second != old.per_second;
}
