// Where a profile's threads were, in the order of time, or what a stream did, in any order. Only
// its newest part takes up memory. Signal-safe.
#pragma once

#include "libcommon/recording/layout/measurement_format.h"

struct trace {
    struct stored_event *next, *end;
    int64_t last_ns;
    uint32_t last_node;
    uint32_t chunk_size;
    uint32_t profile;
};

void trace_init(struct trace *trace, uint32_t profile, int64_t created_ns);
// `node` is neither CCT_TOP nor CCT_NONE. The time is on CLOCK_MONOTONIC; one that is earlier than
// the last counts as equal to it. It is kept to the microsecond.
void trace_append(struct trace *trace, int64_t time_ns, uint32_t node);
void trace_append_interval(struct trace *trace, struct stored_interval interval);
