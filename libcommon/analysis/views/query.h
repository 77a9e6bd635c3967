// What a user asks of a database: which metrics, of which threads and time, through which frames.
#pragma once

#include "libcommon/analysis/views/formula.h"
#include "libcommon/formats/database/database.h"

#include <glib.h>

// As typed on a command line or in a URL. Any member may be NULL; the lists end with NULL.
struct query_text {
    const char *const *metrics;  // names, unique prefixes or NAME=FORMULA; the first one sorts
    const char *ranks, *threads; // such as "0,4-7"
    const char *time;            // FROM:TO in seconds since the traces start, or if negative
                                 // before they end; either may be empty
    const char *const *focus;    // keep only the call paths with a frame that matches a pattern
    const char *const *hide;     // charge the frames that match to their callers
    bool expand;      // do not charge libraries to the user's lines in summary and source
    bool all_threads; // keep the idle threads, as a list of `threads` does too
};

struct query {
    const struct database *db;
    const struct db_metric *metrics[MAX_METRICS];
    struct formula *formulas[MAX_METRICS]; // over `metrics`
    unsigned metric_count, formula_count;

    bool *selected; // by profile
    bool *idle;     // by profile: chosen, but left out (idle_threads.h); NULL if that was not done
    uint32_t selected_count, idle_count;
    bool windowed;
    uint64_t from_ns, to_ns; // since 1970; the whole trace without a window
    struct window *window;   // see window.h

    bool *focused, *hidden; // by function; NULL without such patterns
    bool expand, keeps_idle;
};

// A failure is the user's mistake, and lists the choices. `db` must outlive the result.
struct query *query_parse(const struct database *db, const struct query_text *text,
                          struct error *err);
void query_free(struct query *query);
DEFINE_OWNER(query, query_free)

// Whether the user's choice of ranks and threads takes in the profile, idle or not.
static inline bool query_covers(const struct query *query, uint32_t profile)
{
    return query->selected[profile] || (query->idle && query->idle[profile]);
}

// A metric's sum over all threads; 0 if it cannot be read.
double metric_total(const struct database *db, const struct db_metric *metric);
// Whether hpcmerge has derived it from the traces.
static inline bool metric_is_blame(const struct db_metric *metric)
{
    return metric->role == METRIC_WAITING_CAUSED || metric->role == METRIC_LATE_WAIT;
}
// NULL if the database has none of exactly this name.
const struct db_metric *metric_named(const struct database *db, const char *name);
// The first that has it, or NULL.
const struct db_metric *metric_with_role(const struct database *db, enum metric_role role);
