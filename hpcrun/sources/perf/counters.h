// A thread's open perf events: one group for each event that takes samples.
// Signal-safe.
#pragma once

#include "hpcrun/sources/perf/pace.h"
#include "hpcrun/sources/perf/ring.h"

#include <signal.h>

// The kernel can hold this one back until the thread returns to user mode.
#define PERF_SIGNAL SIGTRAP

// One for each event of the run, by its index. All but the first two fields are a leader's.
struct counter {
    struct ring ring;
    uint64_t count; // at the group's last sample
    uint32_t group_size;
    struct ring auxiliary;
    uint64_t sample_type;
    struct pace pace;
    uint64_t first_count; // what a staggered first sample stands for; 0 once it is charged
    uint64_t enabled_ns, running_ns;
    uint64_t blocked_since_ns, last_record_ns;
    uint32_t last_node, last_variable_node;
    bool was_full; // records may be lost, and only the next one will tell
    bool lost_records;
};

// Opens the group that `leader` leads, and starts it. `group` is its counter. Returns 0, or the
// error number negated, with nothing left open.
long counters_open(struct counter *group, const struct event *leader, uint32_t group_size,
                   struct pace pace, bool kernel_frames);
void counters_close(struct counter *group);
