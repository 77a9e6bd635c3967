// The timeline as a PNG file, with axes and a legend.
#pragma once

#include "hpctraceserver/engine/engine.h"
#include "libcommon/analysis/views/query.h"

enum { MIN_PICTURE_WIDTH = 640, MIN_PICTURE_HEIGHT = 400, MAX_PICTURE_SIDE = 16384 };
enum { DEFAULT_PICTURE_WIDTH = 1920 };

struct render_settings {
    const char *path;
    int width, height; // of the whole picture; a height of 0 follows the number of lines
    int depth;         // see legend.h
    bool with_idle;    // idle threads get a line too
};

// `query` is on the engine's first database, and chooses lines, time and frames.
bool render_picture(struct engine *engine, const struct query *query,
                    const struct render_settings *settings, struct error *err);
