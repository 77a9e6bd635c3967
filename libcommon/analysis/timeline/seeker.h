// Finds evenly spaced times in a trace, one after the other. Samples come at a steady rate, so the
// last step predicts the next, and a search usually touches one or two cache lines. Where the
// prediction fails it takes logarithmic time.
#pragma once

#include "libcommon/formats/database/trace.h"

struct seeker {
    const struct db_trace *trace;
    uint64_t count;
    uint64_t stride; // records from one time to the next, in 256ths
};

static inline struct seeker seeker_start(const struct db_trace *trace, uint64_t time_ns)
{
    return (struct seeker){.trace = trace, .count = trace_count_until(trace, time_ns)};
}

// The same as trace_count_until, by doubling steps away from `guess`.
static inline uint64_t seeker_search(const struct db_trace *trace, uint64_t guess, uint64_t time_ns)
{
    uint64_t low = guess, high = guess;
    for (uint64_t step = 1; low > 0 && trace_time(trace, low - 1) > time_ns; step *= 2) {
        high = low - 1;
        low = high - (step < high ? step : high);
    }
    for (uint64_t step = 1; high < trace->length && trace_time(trace, high) <= time_ns; step *= 2) {
        low = high + 1;
        high = low + (step < trace->length - low ? step : trace->length - low);
    }
    struct db_trace rest = {.records = trace->records + low * TRACE_RECORD_BYTES,
                            .length = high - low};
    return low + trace_count_until(&rest, time_ns);
}

// How many records lie at or before `time_ns`. The trace must not be empty.
static inline uint64_t seeker_advance(struct seeker *seeker, uint64_t time_ns)
{
    enum { STEPS_AHEAD = 8 };
    const struct db_trace *trace = seeker->trace;
    uint64_t ahead = seeker->count + seeker->stride * STEPS_AHEAD / 256;
    if (ahead < trace->length) {
        __builtin_prefetch(trace->records + ahead * TRACE_RECORD_BYTES);
    }
    uint64_t guess = seeker->count + (seeker->stride + 128) / 256;
    uint64_t count = seeker_search(trace, guess < trace->length ? guess : trace->length, time_ns);
    uint64_t step = count > seeker->count ? (count - seeker->count) * 256 : 0;
    seeker->stride = seeker->stride ? (3 * seeker->stride + step) / 4 : step;
    return seeker->count = count;
}
