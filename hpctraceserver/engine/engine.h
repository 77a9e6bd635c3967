// Turns requests for a picture into one record per pixel, on threads or on MPI ranks.
// The fronts live on rank 0 and may call it from any thread; requests take turns.
#pragma once

#include "libcommon/messages/error.h"
#include "libcommon/timeline/timeline.h"

#include <glib.h>

struct engine;

// One of the databases named on the command line. It lives as long as the engine.
struct served {
    char *path;
    struct database *db;
    struct timeline *timeline;
};

// Rank 0: opens the databases, here and on every other rank. `jobs` is the number of threads that
// sample when there is no other rank.
struct engine *engine_start(const GPtrArray *paths, int jobs, struct error *err);
// Accepts NULL.
void engine_stop(struct engine *engine);
DEFINE_OWNER(engine, engine_stop)

size_t engine_database_count(const struct engine *engine);
const struct served *engine_database(const struct engine *engine, size_t number);

// The caller checks what it was asked for: every number here must be in range.
struct engine_view {
    size_t database;
    const uint32_t *lines; // for each row, an index into the timeline's lines
    uint32_t row_count, width;
    uint64_t begin, end; // nanoseconds since 1970
};

// Fills row_count x width context ids, row by row, as timeline_sample does.
void engine_fill_grid(struct engine *engine, const struct engine_view *view, uint32_t *grid);
