// A database with what the viewer derives from it once. Threads share it without a lock.
// The JSON that this folder makes is described in share/viewer/data/types.js.
#pragma once

#include "libcommon/analysis/timeline/timeline.h"

#include <glib.h>
#include <jansson.h>

struct run_model {
    const struct database *db;
    const struct timeline *timeline;
    uint8_t *activities;    // by context
    const uint8_t *origins; // by function
    bool *does_work;        // by function; the others only ever wait
    // By function: its place in the palette for work, or for waiting; the most visible come first.
    uint32_t *color_ranks;
    bool *is_idle;             // by line of the timeline: it is empty, or an idle helper thread
    uint32_t idle_count;       // of those lines
    uint32_t left_out_count;   // the idle threads that the profile leaves out by default
    bool has_several_programs; // among the lines that are not idle
};

// `db` and `timeline` must outlive it.
struct run_model *run_model_new(const struct database *db, const struct timeline *timeline);
void run_model_free(struct run_model *model);
DEFINE_OWNER(run_model, run_model_free)

// Whether a frame lies below the first one of a library, which stands for it in the timeline.
bool run_model_is_inside_library(const struct run_model *model, uint32_t frame);

// The lines, as uint32_t, of the profiles that are `selected`. `idle_count` gets how many of those
// were left out.
GArray *run_model_choose_lines(const struct run_model *model, const bool *selected, bool with_idle,
                               uint32_t *idle_count);
// Such as "rank 3 thread 1", or "cc1 thread 7" among several programs. Free with g_free.
char *run_model_line_label(const struct run_model *model, uint32_t line);

// A Run without `databases` and `outdated`. `first`, if given, leads the metrics that have any
// cost.
json_t *run_model_describe(const struct run_model *model, const struct db_metric *first);
json_t *run_model_describe_metric(const struct db_metric *metric);
// An object with `name`, `stem`, `module`, `colorRank` and `waits`.
json_t *run_model_describe_function(const struct run_model *model,
                                    const struct db_function *function);

// The file with this path, or NULL.
const struct db_file *run_model_find_file(const struct run_model *model, const char *path);
// Its lines, or JSON's null if the database has no copy of it.
json_t *run_model_text(const struct run_model *model, const struct db_file *file);
