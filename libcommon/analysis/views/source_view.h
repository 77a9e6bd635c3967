// Costs by source line, over all call paths. The text is in
// libcommon/formats/database/source_text.h.
#pragma once

#include "libcommon/analysis/views/costs.h"

// In the first metric.
struct line_cost {
    const struct db_file *file;
    uint32_t line;
    const struct db_function *function;
    double inclusive, exclusive;
    // The hidden function that the line spends most in, or NULL.
    const struct db_function *callee, *native; // see struct hidden_call
    double callee_cost;
};

struct file_cost {
    const struct db_file *file;
    double exclusive;
    const struct line_cost *lines; // ascending; only those with a cost
    uint32_t line_count;
};

struct source_view {
    struct file_cost *files; // costliest first
    struct line_cost *lines; // file after file
    uint32_t file_count, line_count;
    double without_line; // the cost in code that has no line information
};

struct source_view *source_view_compute(const struct costs *costs);
void source_view_free(struct source_view *view);
DEFINE_OWNER(source_view, source_view_free)
