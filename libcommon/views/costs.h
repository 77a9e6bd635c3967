// The cost of every context under one query: what all views are made from.
// Never changed once computed, so threads share it without a lock.
#pragma once

#include "libcommon/views/query.h"

// One metric. The arrays are by context.
struct cost_column {
    const struct db_metric *metric;
    double *inclusive;
    double *own;  // charged exactly here; that of hidden contexts lies at their call site instead
    double total; // of the chosen threads and time, in focus or not: what shares are taken of
};

struct costs {
    const struct query *query;
    const struct database *db;
    // The database's own, except in a comparison (compare.h).
    const struct db_context *contexts;
    uint32_t context_count, function_count;
    struct cost_column columns[MAX_METRICS];
    unsigned column_count;
    bool *hidden; // by context: a hidden frame, or a loop or line of one

    struct breakdown *breakdown;   // see spread.h
    struct comparison *comparison; // NULL unless this is one
};

enum library_frames { SHOW_LIBRARIES, HIDE_LIBRARIES }; // see origin.h

// `query` must outlive the result.
struct costs *costs_compute(const struct query *query, enum library_frames libraries,
                            struct error *err);
void costs_free(struct costs *costs);
DEFINE_OWNER(costs, costs_free)

// A share of the first metric's total, from 0 to 100.
static inline double costs_percent(const struct costs *costs, double value)
{
    return costs->columns[0].total > 0 ? 100 * value / costs->columns[0].total : 0;
}
