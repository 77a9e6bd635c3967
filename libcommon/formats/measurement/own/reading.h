// What the parts of the reader share.
#pragma once

#include "libcommon/formats/measurement/own/own.h"
#include "libcommon/primitives/cursor.h"
#include "libcommon/recording/layout/measurement_format.h"

enum { CHUNK_LIST_COUNT = CHUNK_BOUNDED_TRACE + 1 };
// More than any writer keeps, since a snapshot's facts can be one halving behind its words.
enum {
    BOUNDED_INSTANTS_MAX = 2 * BOUNDED_TRACE_WORDS + 2,
    BOUNDED_EVENTS_MAX = BOUNDED_INSTANTS_MAX + 2
};

// A profile's chunks.
struct profile_chunks {
    const struct stored_profile *facts; // up to its numbers
    struct stored_thread_numbers numbers;
    const uint64_t *samples;           // for each metric
    GArray *of_kind[CHUNK_LIST_COUNT]; // cursors over their insides; NULL when empty
    uint32_t closing_node;             // of the event that is added to end the trace, or 0
};

struct reading {
    struct measurement measurement; // first, so that a pointer to it is one to all of this
    struct stored_header header;
    struct mapped_file file;
    GStringChunk *strings;
    GArray *profiles; // of profile_chunks
    size_t unread_bytes, unreleased_bytes;
    size_t bad_records;
    const char *excess;    // the limit at which reading stopped, if it did at one
    uint32_t thread_count; // of the profiles that are filled in
};

static inline struct profile_chunks *reading_chunks_of(const struct reading *reading,
                                                       size_t profile)
{
    return &g_array_index(reading->profiles, struct profile_chunks, profile);
}

// In version 1 a node held the values of all metrics.
static inline size_t reading_values_in_node(const struct reading *reading)
{
    return reading->header.version == 1 ? reading->measurement.metric_count : 1;
}

static inline size_t reading_node_size(const struct reading *reading)
{
    return offsetof(struct stored_node, first_value) +
           reading_values_in_node(reading) * sizeof(double);
}

// Fills in a profile from its chunks. Creations are read once all profiles have their nodes.
void reading_fill_profile(struct reading *reading, size_t index);
void reading_fill_creations(struct reading *reading, size_t index);
void reading_measure_trace(struct reading *reading, size_t index);
void reading_replay_bounded_trace(const struct reading *reading, size_t index, trace_batch_fn *take,
                                  void *context);
void reading_replay_intervals(const struct reading *reading, size_t index, trace_batch_fn *take,
                              void *context);

// Nanoseconds since 1970.
static inline int64_t reading_date_of(const struct reading *reading, uint64_t clock_ns)
{
    return (int64_t)(clock_ns - reading->header.start_clock_ns + reading->header.start_ns);
}
