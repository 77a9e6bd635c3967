// The part of one metric's profile that goes into an exported page.
#pragma once

#include "libcommon/analysis/viewer/analysis.h"

struct excerpt {
    struct view_limits limits;
    uint32_t rows;     // of each view, at most; the other allowances follow from it
    json_t *texts;     // gains the source files, by path
    json_t *omissions; // gains a sentence for each thing that did not fit
};

json_t *excerpt_take(const struct excerpt *excerpt, struct analysis *analysis, struct error *err);
