// A summary while it is being written: what it rests on, and the document so far.
#pragma once

#include "libcommon/analysis/findings/common/members.h"
#include "libcommon/analysis/views/extent.h"
#include "libcommon/analysis/views/json_forms.h"
#include "libcommon/analysis/views/loop_costs.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/analysis/views/threads.h"
#include "libcommon/analysis/views/view.h"

struct summary {
    const struct query *query;
    const struct database *db;
    const struct costs *costs; // in the user's terms, unless the query expands libraries
    const struct thread_table *threads;
    const struct teams *teams; // see teams.h
    const uint8_t *origins;    // by function; see origin.h
    const struct loop_costs *loops;
    const GArray *hot_loops; // see own_code.h
    struct extent extent;
    // What one unit of the metric is in seconds, or 0 if it does not follow time.
    double seconds_per_unit;
    bool counts_blocked_time; // as REALTIME does
    json_t *json;
};

// One entry of a list: a new object, named after the line if there is one, else the function.
json_t *summary_entry(const struct costs *costs, const struct db_function *function,
                      const struct db_file *file, uint32_t line, double value);
// Takes the entry, and starts the list if the document has none.
void summary_append(struct summary *summary, const char *list, json_t *entry);

// Each says why the data cannot be trusted in full; `remedy` may be NULL. A warning is about which
// run this is or whether it is whole, and stands before any figure. A note follows the figures.
PRINTF_LIKE(4)
void summary_warn(struct summary *summary, const char *kind, const char *remedy, const char *format,
                  ...);
PRINTF_LIKE(4)
void summary_note(struct summary *summary, const char *kind, const char *remedy, const char *format,
                  ...);

// The costs of another metric or choice of threads under a query that is otherwise the same.
struct variant {
    struct query query;
    struct costs *costs;
};
// `selected` is by profile; NULL keeps the query's choice.
bool variant_compute(struct variant *variant, const struct query *query,
                     const struct db_metric *metric, const bool *selected,
                     enum library_frames libraries, struct error *err);
// Accepts a zeroed struct.
void variant_clear(struct variant *variant);

static inline enum library_frames summary_libraries(const struct query *query)
{
    return query->expand ? SHOW_LIBRARIES : HIDE_LIBRARIES;
}

// The time that one sample stands for: 0 if it is counted exactly, NAN if that is not known.
static inline double summary_sample_seconds(const struct summary *summary)
{
    return summary->extent.period * summary->seconds_per_unit;
}

static inline struct quantity seconds_text(double seconds)
{
    return quantity_brief(UNIT_SECONDS, seconds);
}
