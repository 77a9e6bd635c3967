// What hpcreport was asked for, as each output format receives it.
#pragma once

#include "libcommon/views/view.h"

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
};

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
