// What hpcreport was asked for, as each output format receives it.
#pragma once

#include "libcommon/analysis/views/view.h"

#include <stdio.h>

struct records;
struct report;
struct screen;
struct table_view;

typedef bool view_text_fn(const struct report *report, const struct screen *screen,
                          struct error *err);
typedef bool view_records_fn(struct records *records, struct error *err);

// How a view that is a tree of rows lists them. Only such views can compare two runs.
enum tree_layout {
    LAYOUT_NONE,
    LAYOUT_SUMMARY, // a tree only in a comparison
    LAYOUT_NESTED,
    LAYOUT_FLAT, // the first level, unless the user gave a depth
    LAYOUT_LOOPS,
    LAYOUT_HOT_PATH,
};

enum { MAX_GROUPINGS = 3 };

// One value of --view. views.c has them all.
struct report_view {
    const char *name, *help;
    const char *groupings[MAX_GROUPINGS]; // what --by takes, the default first
    view_text_fn *text;
    view_records_fn *records; // for csv and json
    enum tree_layout layout;
    enum view_kind trees[MAX_GROUPINGS]; // by grouping
    const struct table_view *table;      // if it is a plain table
};

struct report {
    const struct database *db;
    const struct query_text *query_text;
    const struct query *query;
    // With library frames. Under --diff and --scaling, a comparison (compare.h).
    const struct costs *costs;
    struct report_view view;
    size_t grouping;    // among the view's
    uint32_t depth;     // 0 unless the user gave one
    double min_percent; // negative unless the user gave one
    bool full_names;
};

// Writes to `out` and leaves it open; the caller notices write errors.
typedef bool format_write_fn(const struct report *report, FILE *out, struct error *err);

// The user's limits, with `min_percent` if they gave none.
struct view_limits report_limits(const struct report *report, double min_percent);

// The tree behind a view that has a layout.
struct view *report_open_view(const struct report *report);
// Visits the rows of that tree which the report shows, in order.
bool report_walk(const struct report *report, struct view *view, struct view_limits limits,
                 row_visit_fn *visit, void *closure);

// For the source view, which charges libraries to the user's lines. Free with costs_free.
struct costs *report_source_costs(const struct report *report, struct error *err);
