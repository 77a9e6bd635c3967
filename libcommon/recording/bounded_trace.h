// Where a profile's threads were at the instants of the process's grid, in a fixed amount of room
// however long they run. When it is full it keeps every second instant, and every process drops the
// same ones. Each word says its own time and none ever moves, so any snapshot can be read.
// Signal-safe.
#pragma once

#include "libcommon/recording/layout/measurement_format.h"

struct bounded_trace {
    stored_word *chunks[BOUNDED_TRACE_CHUNKS];
    uint64_t first_instant, last_instant; // that were noted; 0 before the first
    uint32_t chunk, word;                 // where the search for a free word goes on
};

struct profile;

// Notes that the thread was at `node` from one instant to another, which are counted from the
// grid's origin and never go back. `is_late` says that it was seen there only a tick or more after.
void bounded_trace_note(struct profile *profile, uint32_t node, uint64_t first, uint64_t last,
                        bool is_late);
