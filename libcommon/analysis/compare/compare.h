// Two runs side by side, as costs that any tree view can show. Call paths are matched by the
// names of their functions, so binaries may be renamed, lines moved and calls inlined differently.
#pragma once

#include "libcommon/analysis/compare/shared_tree.h"
#include "libcommon/analysis/views/costs.h"
#include "libcommon/analysis/views/extent.h"

#include <jansson.h>

enum comparison_kind {
    COMPARE_DIFFERENCE,
    COMPARE_STRONG_SCALING, // the same problem on more ranks or threads
    COMPARE_WEAK_SCALING,   // a problem that grew with them
};

struct compared_run {
    const struct query *query;
    struct extent extent;
    uint32_t ranks, active_threads;
    double blocked_percent; // of the active threads' wall time; 0 if not known
    double scale;  // what its column was multiplied by: not 1 only for a base under weak scaling
    double period; // the cost of one sample in its column
    bool period_is_assumed;
};

struct comparison {
    enum comparison_kind kind;
    struct compared_run runs[2]; // by column
    GStringChunk *names;
    struct db_function functions[];
};

// `detail` matters only for a difference between two builds.
// Both queries must outlive the result. Free with costs_free.
struct costs *compare_runs(const struct query *query, const struct query *base,
                           enum comparison_kind kind, enum library_frames libraries,
                           enum path_detail detail, struct error *err);

// Whether sampling alone is unlikely to give a difference as large as that between these costs.
bool compare_is_significant(const struct costs *costs, double new_cost, double base_cost);
// Likewise for the wall times, which are only as exact as a process's start and end.
bool compare_wall_time_changed(const struct costs *costs);

// By how many percent of the base each grew, beyond what chance could account for; else 0.
struct growth {
    double cost; // in focus
    double wall_time;
};
struct growth compare_growth(const struct costs *costs);

// A new object: {kind, base, new, significant}, each run with its size, wall time and total.
json_t *compare_describe(const struct costs *costs);
