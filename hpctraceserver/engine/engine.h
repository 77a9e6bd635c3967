// Turns requests for a picture into one record per pixel, on threads or on MPI ranks.
// The fronts live on rank 0 and may call it from any thread; requests take turns.
#pragma once

#include "hpctraceserver/engine/served.h"

struct engine;

// `jobs` is the number of threads that sample when there is no other rank.
struct engine *engine_start(int jobs);
// Sends the other ranks home. Accepts NULL.
void engine_stop(struct engine *engine);
DEFINE_OWNER(engine, engine_stop)

// Opens one more database, here and on every other rank, before any front starts.
// After a failure the engine can only be stopped.
bool engine_open(struct engine *engine, const char *path, struct error *err);
size_t engine_database_count(const struct engine *engine);
// It lives as long as the engine.
const struct served *engine_database(const struct engine *engine, size_t number);

// The caller checks what it was asked for: every number here must be in range.
struct engine_view {
    size_t database;
    const uint32_t *lines; // for each row, an index into the timeline's lines
    uint32_t row_count, width;
    uint64_t begin, end; // nanoseconds since 1970
};

// row_count x width context ids, row by row, as timeline_sample gives them. Free with g_free.
uint32_t *engine_sample(struct engine *engine, const struct engine_view *view);
// The rows as records.h describes them: for each, a GBytes that holds a struct trace_result.
GPtrArray *engine_encode(struct engine *engine, const struct engine_view *view, bool deflate);
