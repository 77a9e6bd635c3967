// The colours of a picture: one for each of the functions that fill most of it.
#pragma once

#include "libcommon/analysis/viewer/run_model.h"
#include "libcommon/analysis/views/query.h"

enum { MAX_LEGEND_ENTRIES = 16 };

struct legend {
    struct legend_entry {
        const char *name;
        uint32_t color;
        double percent; // of the picture
    } entries[MAX_LEGEND_ENTRIES];
    unsigned count;
    unsigned room; // set by the caller: from 3 up to MAX_LEGEND_ENTRIES
};

// Replaces the context ids in `grid` by colours. A pixel stands for the frame at `depth`, where
// main is 1. At depth 0 that is the user's innermost function, or the call in which it waits.
void legend_paint(struct legend *legend, const struct run_model *model, const struct query *query,
                  uint32_t depth, uint32_t *grid, size_t pixel_count);
