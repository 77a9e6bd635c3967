// A thread's open perf events: one group for each event that takes samples.
// Signal-safe.
#pragma once

#include "hpcrun/events/event_list.h"
#include "hpcrun/sources/perf/ring.h"

#include <signal.h>

// The kernel can hold this one back until the thread returns to user mode.
#define PERF_SIGNAL SIGTRAP

// One for each event of the run, by its index. All but the first two fields are a leader's.
struct counter {
    struct ring ring;
    uint64_t count; // at the group's last sample
    uint32_t group_size;
    uint64_t sample_type;
    struct event_rate rate; // as opened, which may differ from the event's
    bool is_staggered;      // that is a random part of the event's period, until the first sample
    uint64_t first_count;   // what that sample stands for; 0 once it is charged
    uint64_t enabled_ns, running_ns;
    uint64_t blocked_since_ns, last_record_ns;
    uint32_t last_node, last_variable_node;
    bool lost_records, was_throttled;
    uint32_t window_signals;
    int64_t window_start_ns, window_handler_ns;
};

// Opens the group that `leader` leads, and starts it. `group` is its counter. Returns 0, or the
// error number negated, with nothing left open.
long counters_open(struct counter *group, const struct event *leader, uint32_t group_size,
                   struct event_rate rate, bool kernel_frames);
void counters_close(struct counter *group);
