// For how long a device ran anything at all, in fixed memory, from intervals that overlap and come
// in any order. It is exact for an interval that starts within the last BUSY_SPANS / 2 busy spells.
// Older spells are joined, and an interval that covers part of such a span is estimated.
#pragma once

#include <stdint.h>

enum { BUSY_SPANS = 1024 };

// Starts zeroed.
struct busy_time {
    uint32_t count;
    struct busy_span {
        int64_t start_ns, end_ns, busy_ns;
    } spans[BUSY_SPANS]; // in order, and apart
};

// Returns how much of the interval was idle until now.
int64_t busy_time_add(struct busy_time *busy, int64_t start_ns, int64_t end_ns);
