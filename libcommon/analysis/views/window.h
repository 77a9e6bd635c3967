// The first metric's values within a query's time window. A thread's cost at a context is shared
// out over the moments at which its trace was there, so the windows of a run add up to the whole.
#pragma once

#include "libcommon/analysis/views/query.h"
#include "libcommon/formats/database/values.h"

// The traces are read at the first question, so one thread at a time may ask. Copies of `query`
// that choose fewer threads share its window.
struct window *window_new(const struct query *query);
void window_free(struct window *window);

// As values_visit_context for the first metric, but within the window if the query has one.
// It may pass profiles that the query does not select.
bool window_visit_context(const struct query *query, uint32_t context, profile_value_fn *take,
                          void *closure, struct error *err);
// Adds the inclusive costs of the selected profiles to `by_context`. The query must have a window.
bool window_add_costs(const struct query *query, double *by_context, struct error *err);
