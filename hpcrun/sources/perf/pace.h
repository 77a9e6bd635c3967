// The rate that a thread's group is opened with, and when it is opened again with another.
// Signal-safe.
#pragma once

#include "hpcrun/settings/event_list.h"

// What a thread counts after its last sample is lost, which for a short thread would be all.
enum pace_phase {
    // The first sample comes at a random point of a period and stands for a whole one.
    PACE_STAGGERED,
    // A group's other events cannot be weighed so. Its period starts small, and doubles.
    PACE_GROWING,
    PACE_STEADY,
};

struct pace {
    enum pace_phase phase;
    struct event_rate rate;
    bool was_throttled; // in this window
    bool is_at_limit;   // of the kernel's, so the rate never rises again
    bool has_filled;    // its ring, by the last signal
    uint32_t window_signals;
    int64_t window_start_ns, window_handler_ns;
};

// 0 where the kernel keeps changing it.
uint64_t perf_period_of(const struct event *leader, struct event_rate rate);

// Events that count alike at one rate would keep in step, and one could have all its samples in the
// other's handler, where they are dropped. So each `position` gets a slightly lower rate.
struct event_rate pace_detuned(struct event_rate rate, size_t position);

struct pace pace_first(const struct event *leader, bool has_group, uint64_t random);

// After a signal that was handled from `entry_ns` to `now_ns`. True if the rate has changed.
bool pace_adapt(struct pace *pace, const struct event *leader, int64_t entry_ns, int64_t now_ns);
// The same, after a signal that found the ring full.
bool pace_adapt_to_full_ring(struct pace *pace, const struct event *leader);
