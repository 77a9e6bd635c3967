// Two runs side by side, as costs that any tree view can show. Call paths are matched by the
// names of their functions, so binaries may be renamed, lines moved and calls inlined differently.
#pragma once

#include "libcommon/analysis/compare/shared_tree.h"
#include "libcommon/analysis/views/costs.h"
#include "libcommon/analysis/views/extent.h"

// The columns of a comparison. Views sort its rows by the size of the difference.
enum { COLUMN_NEW, COLUMN_BASE };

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
// By how many percent of the base the cost in focus grew, beyond what sampling could account for.
double compare_growth_percent(const struct costs *costs);
