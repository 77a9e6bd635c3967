// The views of libcommon/analysis/tables, for the page.
#pragma once

#include "libcommon/analysis/tables/table_views.h"
#include "libcommon/analysis/viewer/analysis.h"

enum { MAX_PLAIN_ROWS = 2000 }; // A note counts the others.

// A PlainTable. `sort` is NULL or a column's heading, after a minus if the order is reversed.
json_t *plain_table_describe(const struct table_view *view, const struct analysis *analysis,
                             const char *sort, struct error *err);
