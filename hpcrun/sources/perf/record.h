// Reads the records that perf_attr_of asks the kernel for.
// Signal-safe.
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

enum perf_record_kind {
    RECORD_OTHER,
    RECORD_SAMPLE,
    RECORD_LOST, // the ring was full, so the next sample's counts include those of earlier ones
    RECORD_THROTTLED, // samples came too fast, and the kernel stops the counter for a while
    RECORD_BLOCKED,
    RECORD_RESUMED, // after blocking or after being preempted
};

// What was not asked for is 0. The arrays point into the record.
struct perf_record {
    enum perf_record_kind kind;
    bool has_exact_user_ip;
    uint64_t ip, time_ns, data_address, data_source;
    uint64_t enabled_ns, running_ns;
    uint64_t count_count, frame_count;
    const uint64_t *counts; // of the group, since it was opened
    const uint64_t *frames; // the kernel's, innermost first, among PERF_CONTEXT_* marks
};

// `bytes` starts with a perf_event_header.
struct perf_record perf_record_parse(const uint64_t *bytes, uint64_t sample_type);

// Whether the sample is of an access to memory. IBS samples all other operations too.
bool perf_record_is_access(const struct perf_record *record);

// What to multiply the counts since an earlier sample by, which had those times: more than 1 if the
// group has had to share the CPU's counters since then.
double perf_record_scale(const struct perf_record *record, uint64_t enabled_ns,
                         uint64_t running_ns);

// Where a load or store was served from, as a set of these.
enum { DATA_SOURCE_COUNT = 19 };
extern const char data_source_names[DATA_SOURCE_COUNT][32];
uint32_t data_source_classify(uint64_t data_source);
