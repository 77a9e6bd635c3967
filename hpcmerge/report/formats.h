// The output formats.
#pragma once

#include "hpcmerge/report/report.h"

struct format {
    const char *name;
    format_write_fn *write;
    bool compares;  // takes --diff and --scaling
    bool derives;   // takes several metrics, and formulas
    bool has_views; // heeds --view
    bool binary;    // is not written to a terminal
};

extern const struct format formats[];
extern const size_t format_count;
