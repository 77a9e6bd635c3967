// A summary while it is being written, and the parts that write it.
#pragma once

#include "libcommon/analysis/findings/summary.h"
#include "libcommon/analysis/views/extent.h"
#include "libcommon/analysis/views/json_forms.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/analysis/views/threads.h"
#include "libcommon/analysis/views/view.h"

struct summary {
    const struct query *query;
    const struct database *db;
    const struct costs *costs; // in the user's terms, unless the query expands libraries
    const struct thread_table *threads;
    struct extent extent;
    // What one unit of the metric is in seconds, or 0 if it does not follow time.
    double seconds_per_unit;
    bool counts_blocked_time; // as REALTIME does
    json_t *json;
};

void overview_write(struct summary *summary);
void programs_write(struct summary *summary);
void hotspots_write(struct summary *summary);
bool memory_write(struct summary *summary, struct error *err);
bool balance_write(struct summary *summary, struct error *err);
void warnings_write(struct summary *summary);

// The costliest lines, or functions where most lines are not known. A new array of entries.
json_t *hotspots_sites(const struct costs *costs);

// One entry of a list: a new object, named after the line if there is one, else the function.
json_t *summary_entry(const struct costs *costs, const struct db_function *function,
                      const struct db_file *file, uint32_t line, double value);
void summary_append(struct summary *summary, const char *list, json_t *entry);
// Both return the new object, which the summary owns.
PRINTF_LIKE(3)
json_t *summary_finding(struct summary *summary, const char *kind, const char *format, ...);
PRINTF_LIKE(4)
json_t *summary_warn(struct summary *summary, const char *kind, const char *remedy,
                     const char *format, ...);

// The costs of another metric or choice of threads under a query that is otherwise the same.
struct variant {
    struct query query;
    struct costs *costs;
};
// `selected` is by profile, and is taken; NULL keeps the query's choice.
bool variant_compute(struct variant *variant, const struct query *query,
                     const struct db_metric *metric, bool *selected, enum library_frames libraries,
                     struct error *err);
// Accepts a zeroed struct.
void variant_clear(struct variant *variant);

static inline enum library_frames summary_libraries(const struct query *query)
{
    return query->expand ? SHOW_LIBRARIES : HIDE_LIBRARIES;
}

static inline struct quantity seconds_text(double seconds)
{
    return quantity_brief(UNIT_SECONDS, seconds);
}
