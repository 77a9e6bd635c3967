// A rectangle of the timeline, with the call path of each cell, so that the page can colour it at
// any depth and show any stack without asking again. Its bytes, little-endian:
//
//   u32 size, and that many bytes of JSON (see share/viewer/data/tile.js), padded to a multiple of
//   4 for the nodes of the tree of frames, an array each: u32 parent, u32 function, u32 context,
//       u8 activity, u8 whether it lies below the first frame of a library. Node 0 is idleness.
//   the node of each cell, row by row: all the lowest bytes, then the next ones, which packs better
#pragma once

#include "libcommon/analysis/viewer/run_model.h"

#include <glib.h>

enum { MAX_TILE_ROWS = 2048, MAX_TILE_WIDTH = 4096 };

struct tile {
    // Set by the caller.
    const bool *selected; // by profile
    bool with_idle;
    uint32_t first, count; // among the lines that those two leave; cut down to what there is
    uint32_t row_count;    // likewise; if it is less than `count`, the rows are spread evenly
    uint32_t width;
    uint64_t begin, end; // nanoseconds since 1970

    // Set by tile_choose_lines.
    uint32_t lines[MAX_TILE_ROWS];    // of the timeline, for each row
    uint32_t shown_count, idle_count; // of the selected lines: those left, and those left out
};

void tile_choose_lines(struct tile *tile, const struct run_model *model);

// `grid` has the stored context ids of the chosen lines. Free with g_bytes_unref.
GBytes *tile_encode(const struct tile *tile, const struct run_model *model, const uint32_t *grid);
