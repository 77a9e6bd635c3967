// The output formats.
#pragma once

#include "hpcmerge/report/common/report.h"

struct format {
    const char *name;
    format_write_fn *write;
    bool compares;        // takes --diff and --scaling
    bool derives;         // takes several metrics, and formulas
    bool has_views;       // heeds --view
    bool tells_choices;   // says itself which threads were left out
    bool binary;          // is not written to a terminal
    const char *left_out; // why this build cannot write it, or NULL
};

extern const struct format formats[];
extern const size_t format_count;
