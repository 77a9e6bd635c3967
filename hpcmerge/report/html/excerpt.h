// The part of one analysis that goes into an exported page.
#pragma once

#include "hpcmerge/report/html/leads.h"
#include "libcommon/analysis/viewer/analysis.h"

// What did not fit.
struct shortfall {
    bool rows, spreads, sources;
};

struct excerpt {
    struct view_limits limits;
    uint32_t rows; // of each view, besides the leads; the other allowances follow from it
    const struct leads *leads;
    json_t *texts; // gains the source files, by path
    struct shortfall *shortfall;
};

// An object with the `views`, the source `files` and their `lines`.
json_t *excerpt_take(const struct excerpt *excerpt, struct analysis *analysis, struct error *err);
// The plain tables that change with the metric, or else the others, by name. One that cannot be
// made, such as that of files within a time window, is the text that says why.
json_t *excerpt_take_tables(const struct analysis *analysis, bool by_metric);
