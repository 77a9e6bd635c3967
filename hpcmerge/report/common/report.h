// What hpcreport was asked for, as each output format receives it.
#pragma once

#include "libcommon/analysis/views/view.h"

#include <stdio.h>

enum report_view {
    REPORT_SUMMARY,
    REPORT_TOP_DOWN,
    REPORT_BOTTOM_UP,
    REPORT_FLAT,
    REPORT_LOOPS,
    REPORT_HOT_PATH,
    REPORT_SOURCE,
    REPORT_RANKS,
    REPORT_VIEW_COUNT
};

extern const char *const report_view_names[REPORT_VIEW_COUNT];

struct report {
    const struct database *db;
    const struct query_text *query_text;
    const struct query *query;
    // With library frames. Under --diff and --scaling, a comparison (compare.h).
    const struct costs *costs;
    enum report_view view;
    enum view_kind flat_by;
    uint32_t depth;     // 0 unless the user gave one
    double min_percent; // negative unless the user gave one
    bool full_names;
};

// Writes to `out` and leaves it open; the caller notices write errors.
typedef bool format_write_fn(const struct report *report, FILE *out, struct error *err);

// The user's limits, with `min_percent` if they gave none.
struct view_limits report_limits(const struct report *report, double min_percent);

// The tree behind every view but summary, source and ranks; for a comparison, behind those too.
struct view *report_open_view(const struct report *report);
// Visits the rows of that tree which the report shows, in order.
bool report_walk(const struct report *report, struct view *view, struct view_limits limits,
                 row_visit_fn *visit, void *closure);

// For the source view, which charges libraries to the user's lines. Free with costs_free.
struct costs *report_source_costs(const struct report *report, struct error *err);
