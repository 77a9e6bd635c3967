// All that is recorded about one thread, about several that follow each other, or about a stream.
// Signal-safe.
#pragma once

#include "libcommon/cct/epoch.h"
#include "libcommon/primitives/pair_table.h"
#include "libcommon/recording/bounded_trace.h"
#include "libcommon/recording/trace.h"

// Records of one kind, which fill chunks of the file. See values.h.
struct record_store {
    struct pair_table index;
    uint8_t *next;
    uint32_t left, chunk_size;
};

struct profile {
    struct stored_profile *stored;
    struct trace trace;
    struct bounded_trace bounded; // without -t
    struct bundle bundle;
    struct epoch *epochs; // the current one first
    uint32_t number;      // in the process, from 0
    struct known_creation *creations;
    struct record_store values, keyed;
};

// `profile` starts zeroed. False if there is no room for it. Any thread may call this, but no
// handler.
bool profile_init(struct profile *profile, struct arena *arena);
// The same for a stream. It has a tree and values like a thread, for one thread at a time to
// change.
bool profile_init_stream(struct profile *profile, uint32_t device, uint32_t stream,
                         struct arena *arena);

// Adds to a stream's trace that it worked on `node` between two times on CLOCK_MONOTONIC. Intervals
// may come in any order and overlap. Without -t, only the instants of a timer's grid are kept.
void profile_trace_interval(struct profile *profile, uint32_t node, int64_t start_ns,
                            int64_t end_ns);

// A thread that was created at `creation` starts to use the profile, or stops.
void profile_begin_thread(struct profile *profile, struct creation_context creation,
                          int64_t now_ns);
void profile_end_thread(struct profile *profile, int64_t now_ns);

// Adds a sample to the trace. If the next event comes much later than `interval_ns`, and that is
// not 0, the time between is marked as no activity.
void profile_trace(struct profile *profile, uint32_t node, int64_t now_ns, int64_t interval_ns);
// Does nothing without a trace.
void profile_trace_no_activity(struct profile *profile, int64_t time_ns);
