// Two runs side by side, as costs that any view of frames can show. Call paths are matched by the
// names of their functions, so binaries may be renamed, lines moved and calls inlined differently.
#pragma once

#include "libcommon/views/costs.h"

// The columns of a comparison. Views sort its rows by the size of the difference.
enum { COLUMN_NEW, COLUMN_BASE };

enum comparison_kind {
    COMPARE_DIFFERENCE,
    COMPARE_STRONG_SCALING, // the same problem on more ranks or threads
    COMPARE_WEAK_SCALING,   // a problem that grew with them
};

// Both queries must outlive the result. Free with costs_free.
struct costs *compare_runs(const struct query *query, const struct query *base,
                           enum comparison_kind kind, struct error *err);

// Whether sampling alone is unlikely to give a difference as large as that between these costs.
bool compare_is_significant(const struct costs *costs, double new_cost, double base_cost);
