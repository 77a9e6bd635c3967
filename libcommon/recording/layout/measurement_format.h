// The bytes of a measurement file: a header, then chunks. share/doc/measurement-format.md is the
// full description. Numbers are little-endian and naturally aligned.
#pragma once

#include "libcommon/cct/node.h"
#include "libcommon/primitives/module_identity.h"
#include "libcommon/recording/layout/facts.h"

#include <stdint.h>

#define MEASUREMENT_MAGIC "hpclite\n"
#define MEASUREMENT_SUFFIX ".hpcrun"

enum {
    MEASUREMENT_VERSION = 2,
    MEASUREMENT_METRIC_MAX = 256,
    MEASUREMENT_PROFILE_MAX = 1 << 24,
    MEASUREMENT_MODULE_MAX = 1 << 20, // with the logical functions
    STORED_REASON_COUNT = 8,          // room for every enum partial_reason
};

enum stored_flag {
    STORED_TRACED = 1,
    STORED_WRITE_BEHIND = 2,
    // Even a normal end cannot be recorded from within. With write-behind storage, the writer then
    // outlives the program, and holds a lock on the file until it has saved the rest.
    STORED_ENDS_UNSEEN = 4,
};

struct stored_header {
    char magic[8];
    uint32_t version;
    uint32_t header_size; // where the chunks start
    uint64_t size;        // where they end: it moves past a chunk only once that can be read
    uint32_t flags;
    uint32_t host_id;
    int32_t pid, rank;
    int64_t start_ns;       // since 1970
    int64_t start_clock_ns; // the same instant on CLOCK_MONOTONIC, the clock of all other times
    int64_t end_clock_ns;   // or the last sign of life
    uint32_t end;           // enum process_end
    int32_t end_status;
    char stopped_by[120];
    struct stored_process_numbers {
        PROCESS_NUMBERS(NUMBER_MEMBER)
    } numbers; // as many as `header_size` has room for
};

enum chunk_kind {
    CHUNK_PADDING,
    CHUNK_NAMES,    // PROCESS_TEXTS, each ended by NUL; one that is not empty replaces an earlier
    CHUNK_METRIC,   // stored_metric, name, description; numbered in their order from 0
    CHUNK_MODULE,   // stored_module, path, name of the kept copy or ""
    CHUNK_PROFILE,  // stored_profile; before the profile's other chunks
    CHUNK_NODES,    // more of a profile's stored_nodes
    CHUNK_TRACE,    // more of a thread's stored_events, or of the words of a stream's intervals
    CHUNK_CREATION, // stored_creation
    CHUNK_VALUES,   // a profile's stored_values, up to the first that is not published
    CHUNK_KEYED,    // likewise, its stored_keyed_values
    CHUNK_FUNCTION, // stored_logical_function, name, module, file
    CHUNK_BOUNDED_TRACE, // more of a thread's bounded words; the very first is its last sample
};

struct stored_chunk {
    uint32_t size;         // of what follows; a multiple of 8
    uint32_t kind : 8;     // a reader skips kinds that it does not know
    uint32_t profile : 24; // for the kinds that belong to one
};

struct stored_metric {
    uint32_t sampling; // enum sampling
    uint32_t multiplexed;
    double rate;
    uint8_t unit, role; // from here on, since version 2
    uint8_t by_variable, is_optional;
    uint32_t reserved;
};

struct stored_module {
    uint64_t number;
    struct module_identity identity;
};

// It is numbered among the modules. A node names it as its module, with a line as its address.
struct stored_logical_function {
    uint64_t number;
    int64_t modified_ns;
    uint32_t line;
    uint32_t is_mangled;
};

struct stored_profile {
    uint64_t thread_count;
    int64_t created_ns;
    int64_t active_since_ns; // when its running thread started, or 0 between threads
    int64_t last_seen_ns;
    uint64_t wall_ns; // of the threads that have ended
    uint64_t cpu_ns;  // as last read
    uint64_t lost_samples;
    uint64_t partial[STORED_REASON_COUNT];
    struct stored_thread_numbers {
        int64_t kind; // enum profile_kind
        THREAD_NUMBERS(NUMBER_MEMBER)
    } numbers;          // as many as come before `samples`, which end the chunk
    uint64_t samples[]; // for each metric
};

// Followed by the values of `count` metrics from `metric` on. A node may have several such records.
struct stored_values {
    uint32_t node;
    uint16_t metric, count;
    double values[];
};

// With module 0 the key is the number `value`. With a logical function it is that one's name, and
// with another module the variable at that ELF address.
struct stored_keyed_value {
    uint32_t node;
    uint32_t kind : 8, module : 24;
    uint64_t value;
    struct keyed_amounts amounts;
};

// The thread was at `node`, `delay_us` after the event before or the profile's creation.
struct stored_event {
    uint32_t delay_us;
    uint32_t node;
};

enum {
    BOUNDED_TRACE_CHUNKS = 7,
    BOUNDED_TRACE_FIRST_WORDS = 32,
    BOUNDED_TRACE_WORDS = BOUNDED_TRACE_FIRST_WORDS * ((1 << BOUNDED_TRACE_CHUNKS) - 1),
    BOUNDED_NODE_BITS = 28,
    BOUNDED_INSTANT_BITS = 63 - BOUNDED_NODE_BITS,
};

// The thread was at `node` at an instant of the process's grid, or a tick or more later.
static inline uint64_t bounded_word(uint64_t instant, bool is_late, uint32_t node)
{
    return (instant << 1 | is_late) << BOUNDED_NODE_BITS | node;
}

static inline uint64_t bounded_word_instant(uint64_t word)
{
    return word >> (BOUNDED_NODE_BITS + 1);
}

static inline bool bounded_word_is_late(uint64_t word)
{
    return word >> BOUNDED_NODE_BITS & 1;
}

static inline uint32_t bounded_word_node(uint64_t word)
{
    return word & ((1 << BOUNDED_NODE_BITS) - 1);
}

// The stream worked on `node` between two times. No word is 0, and they may lie in two chunks.
struct stored_interval {
    uint64_t start_ns, end_ns, node;
};

struct stored_creation {
    uint32_t creator, node;
    uint64_t thread_count;
};
