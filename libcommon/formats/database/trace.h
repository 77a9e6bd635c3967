// The records of one trace, read in place. A record holds until the next one.
// A damaged file can put times out of order; nothing here then reads outside the trace.
#pragma once

#include "libcommon/formats/database/database.h"

#include <string.h>

enum { TRACE_RECORD_BYTES = 12 };

// Nanoseconds since 1970.
static inline uint64_t trace_time(const struct db_trace *trace, uint64_t record)
{
    uint64_t time_ns;
    memcpy(&time_ns, trace->records + record * TRACE_RECORD_BYTES, sizeof time_ns);
    return time_ns;
}

// The stored context id, unchecked.
static inline uint32_t trace_context_id(const struct db_trace *trace, uint64_t record)
{
    uint32_t id;
    memcpy(&id, trace->records + record * TRACE_RECORD_BYTES + sizeof(uint64_t), sizeof id);
    return id;
}

// ROOT_CONTEXT while the thread was idle, and for an id that the tree does not list.
static inline uint32_t trace_context(const struct database *db, const struct db_trace *trace,
                                     uint64_t record)
{
    uint32_t context = database_context(db, trace_context_id(trace, record));
    return context == NO_CONTEXT ? ROOT_CONTEXT : context;
}

// How many records lie at or before `time_ns`. The last of them is the one that holds then.
static inline uint64_t trace_count_until(const struct db_trace *trace, uint64_t time_ns)
{
    uint64_t low = 0, high = trace->length;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (trace_time(trace, middle) <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
