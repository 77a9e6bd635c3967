// Costs by place in the code, over all call paths: a line, or a function where lines are not known.
#pragma once

#include "libcommon/analysis/views/costs.h"
#include "libcommon/formats/database/keyed_values.h"

struct place_cost {
    uint32_t context; // the costliest of the place's
    double cost;
};

// The places of those contexts in focus that have a cost, the costliest first. A hidden context
// counts for the one above it. `items` is an array of place_cost, in which contexts may repeat.
GArray *places_sum(const struct costs *costs, const GArray *items);
// The same for an array of costs by context.
GArray *places_by_cost(const struct costs *costs, const double *by_context);

// "a.c:12", or else the function; NULL for ROOT_CONTEXT. Free with g_free.
char *place_brief(const struct database *db, uint32_t context);

// Whether a value is of the chosen threads, idle or not, and in focus.
bool keyed_is_chosen(const struct costs *costs, const struct keyed_value *value);
// The place with the most time of some chosen values, or ROOT_CONTEXT.
uint32_t keyed_slowest_place(const struct costs *costs, const GPtrArray *values);

static inline double keyed_seconds(const struct keyed_value *value)
{
    return (double)value->amounts.time_ns / 1e9;
}
