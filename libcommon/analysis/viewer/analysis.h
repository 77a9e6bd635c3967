// The profile of one query, with each view made when it is first asked for.
// One thread at a time may use it. The JSON is the caller's to release.
#pragma once

#include "libcommon/analysis/viewer/run_model.h"
#include "libcommon/analysis/views/disassembly.h"
#include "libcommon/analysis/views/source_view.h"
#include "libcommon/analysis/views/view.h"

enum { VIEW_KIND_COUNT = VIEW_LOOPS + 1 };
// What the page calls each kind of view.
extern const char *const view_names[VIEW_KIND_COUNT];

struct analysis {
    const struct run_model *model;
    struct query *query;
    struct costs *costs;
    struct view *views[VIEW_KIND_COUNT];
    struct source_view *source, *expanded_source;
    struct loop_costs *loops;
    struct disassembly *disassembly;
    json_t *summary;
};

struct analysis *analysis_new(const struct run_model *model, const struct query_text *text,
                              enum library_frames libraries, struct error *err);
void analysis_free(struct analysis *analysis);
DEFINE_OWNER(analysis, analysis_free)

struct view *analysis_view(struct analysis *analysis, enum view_kind kind);
const struct loop_costs *analysis_loops(struct analysis *analysis);
// As hpcreport's: libraries are charged to the user's lines, unless the query or the caller
// expands.
const struct source_view *analysis_source(struct analysis *analysis, bool is_expanded,
                                          struct error *err);

// An object with the `metric` and its `total`, and `value`, whose reference it takes, under `key`.
json_t *analysis_answer(const struct analysis *analysis, const char *key, json_t *value);

json_t *analysis_summary(struct analysis *analysis, struct error *err);
// Neighbouring peers share a bar if there are more than `most_bars`.
json_t *analysis_spread(const struct view *view, const struct row *row, uint32_t most_bars,
                        struct error *err);
// The `most` costliest source files.
json_t *analysis_files(struct analysis *analysis, bool is_expanded, uint32_t most,
                       struct error *err);
// A library's file, to which a row of a table may lead, has the costs of the expanded view.
json_t *analysis_lines(struct analysis *analysis, bool is_expanded, const struct db_file *file,
                       struct error *err);
