// How large and how long the part of a run is that a query has chosen.
#pragma once

#include "libcommon/analysis/views/query.h"

// A count that only run.json knows is 0 without it, and a time NAN.
struct extent {
    uint32_t runs, hosts, processes;
    double samples; // of the first metric; NAN also if it is counted exactly
    double period;  // the cost of one sample: 0 if it is counted exactly, NAN if not recorded
    // From the first start to the last end, summed over runs. Without run.json, that of the traces.
    double wall_seconds;
};

struct extent extent_of(const struct query *query, double total);

// NULL, or a new sentence which says that the metric's values are only a share of the real ones.
char *metric_share_caveat(const struct db_metric *metric);

// The time between the samples of the coarsest trace, if hpcrun has thinned any; otherwise 0.
double thinned_step_seconds(const struct database *db);
