// Costs by place in the code, over all call paths: a line, or a function where lines are not known.
#pragma once

#include "libcommon/analysis/views/costs.h"

struct place_cost {
    uint32_t context; // the costliest of the place's
    double cost;
};

// The places of those contexts in focus that have a cost, the costliest first. A hidden context
// counts for the one above it. `items` is an array of place_cost, in which contexts may repeat.
GArray *places_sum(const struct costs *costs, const GArray *items);
// The same for an array of costs by context.
GArray *places_by_cost(const struct costs *costs, const double *by_context);
