// The cost of every context under one query: what all views are made from.
// Never changed once computed, so threads share it without a lock.
#pragma once

#include "libcommon/analysis/views/query.h"

#include <math.h>

// One metric. The arrays are by context.
struct cost_column {
    const struct db_metric *metric;
    double *inclusive;
    double *own;  // charged exactly here; that of hidden contexts lies at their call site instead
    double total; // of the chosen threads and time, in focus or not: what shares are taken of
};

// The columns of a comparison (compare.h). Views sort its rows by the size of the difference.
enum { COLUMN_NEW, COLUMN_BASE };

struct costs {
    const struct query *query;
    const struct database *db;
    // The database's own, except in a comparison (compare.h).
    const struct db_context *contexts;
    uint32_t context_count, function_count;
    struct cost_column columns[MAX_METRICS];
    unsigned column_count;
    bool *hidden;            // by context: a hidden frame, or a loop or line of one
    uint32_t *above;         // by context: its nearest ancestor that is not hidden
    bool *in_focus;          // by context; NULL without a focus
    const uint8_t *origins;  // by function (origin.h); NULL if libraries are shown
    uint8_t *python;         // by function (python.h); NULL likewise, and without Python
    uint32_t *loop_partners; // see loop_bodies.h

    struct breakdown *breakdown;   // see breakdown.h
    struct comparison *comparison; // NULL unless this is one
    void (*free_comparison)(struct comparison *comparison);
};

// See origin.h.
enum library_frames {
    SHOW_LIBRARIES,
    HIDE_LIBRARIES,
    SHOW_ONLY_WAITS, // of libraries' frames, only those that enter MPI or a barrier
};

// `query` must outlive the result.
struct costs *costs_compute(const struct query *query, enum library_frames libraries,
                            struct error *err);
// Without columns: only which contexts are hidden and in focus. It reads no values.
struct costs *costs_outline(const struct query *query, enum library_frames libraries);
void costs_free(struct costs *costs);
DEFINE_OWNER(costs, costs_free)

// A share of the first metric's total, from 0 to 100.
static inline double costs_percent(const struct costs *costs, double value)
{
    return costs->columns[0].total > 0 ? 100 * value / costs->columns[0].total : 0;
}

// The context as views name it: a library's loop around the user's body has that body's place.
struct db_context costs_context(const struct costs *costs, uint32_t context);
// The body of such a loop, or the loop of such a body; else ROOT_CONTEXT.
static inline uint32_t costs_loop_partner(const struct costs *costs, uint32_t context)
{
    return costs->loop_partners ? costs->loop_partners[context] : ROOT_CONTEXT;
}
// Whether the context is such a loop, whose body is shown.
static inline bool costs_is_users_loop(const struct costs *costs, uint32_t context)
{
    uint32_t body = costs_loop_partner(costs, context);
    return body > context && !costs->hidden[body];
}

// The cost at and below a hidden context, without that of the user's frames and loops.
double costs_hidden_part(const struct costs *costs, const struct cost_column *column, uint32_t top);

// What a hidden frame adds to its caller's own cost, and the function that a reader knows it by:
// the frame's own; a label such as <omp barrier wait> if most of the cost lies below one; or in a
// library of templates, the function that does most of the work.
struct hidden_call {
    const struct db_function *callee;
    double cost;
    const struct db_function *native; // that a callee in Python leaves most of its work to, or NULL
};
struct hidden_call costs_hidden_call(const struct costs *costs, uint32_t frame);

// For those who make costs of their own: `inclusive` from `own`.
void costs_sum_up(const struct costs *costs, struct cost_column *column);

// What is left of `whole` without `part`, and exactly 0 where only rounding is left. Whole numbers
// add up without rounding, so one byte in a terabyte is kept.
static inline double cost_difference(double whole, double part)
{
    double rest = whole - part;
    bool is_exact = whole < 0x1p53 && whole == floor(whole) && part == floor(part);
    return rest > (is_exact ? 0 : 1e-11 * whole) ? rest : 0;
}
