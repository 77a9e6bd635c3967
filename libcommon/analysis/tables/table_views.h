// The views that are one plain table. Each row of `table_views` is a --view of hpcreport as text,
// csv and json, and a page of the viewer, served or exported.
#pragma once

#include "libcommon/analysis/tables/data_table.h"
#include "libcommon/analysis/views/costs.h"

struct table_request {
    const struct costs *costs; // with library frames
    double min_percent;        // negative unless the user gave one
    bool is_for_programs;      // csv or json, which get every row
};

// Adds the columns, the rows and any notes.
typedef bool table_fill_fn(struct data_table *table, const struct table_request *request,
                           struct error *err);

struct table_view {
    const char *name;
    const char *title; // of its tab in the viewer
    const char *help;
    table_fill_fn *fill;
    bool (*has_data)(const struct database *db); // if not, the viewer has no tab for it
};

extern const struct table_view table_views[];
extern const size_t table_view_count;

// NULL after a failure.
struct data_table *table_view_compute(const struct table_view *view,
                                      const struct table_request *request, struct error *err);
