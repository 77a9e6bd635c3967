// The views that are one plain table. Each row of `table_views` is a --view of hpcreport as text,
// csv and json, and a page of the viewer, served or exported.
#pragma once

#include "libcommon/analysis/tables/data_table.h"
#include "libcommon/analysis/views/costs.h"

#include <jansson.h>

enum { MAX_TABLE_GROUPINGS = 2 };

struct table_request {
    const struct costs *costs; // with library frames
    double min_percent;        // negative unless the user gave one
    bool is_for_programs;      // csv or json, which get every row
    size_t grouping;           // among the view's
};

// Adds the columns, the rows and any notes.
typedef bool table_fill_fn(struct data_table *table, const struct table_request *request,
                           struct error *err);

// What the viewer draws beside the rows, or json's null. NULL after a failure.
typedef json_t *table_heat_map_fn(const struct query *query, struct error *err);

struct table_view {
    const char *name;
    const char *title; // of its tab in the viewer
    const char *help;
    table_fill_fn *fill;
    bool (*has_data)(const struct database *db); // if not, or if NULL, the viewer has no tab
    const char *groupings[MAX_TABLE_GROUPINGS];  // what --by takes; the viewer shows the first
    table_heat_map_fn *heat_map;                 // or NULL
    bool ignores_metric;                         // and whether idle threads are left out
};

extern const struct table_view table_views[];
extern const size_t table_view_count;

// NULL after a failure.
struct data_table *table_view_compute(const struct table_view *view,
                                      const struct table_request *request, struct error *err);

// For a view of keyed values, which have no times. Fails, saying why, if there is a window or the
// run lacks the metric with this role, which `event` would have recorded.
bool table_request_check_whole_run(const struct table_request *request, enum metric_role role,
                                   const char *things, const char *event, struct error *err);

// Whether the next row, with this share of the whole, is wanted. The largest come first. If not, a
// note says that `remaining` are left out.
bool table_takes_row(struct data_table *table, const struct table_request *request, double share,
                     unsigned remaining);
