// Where a thread spent a query's time window, by its trace.
#pragma once

#include "libcommon/analysis/views/query.h"

// Passes each stretch of the window to `take`, except those in which the thread was idle or gone.
typedef void stretch_fn(uint32_t context, double seconds, void *closure);
void window_visit(const struct query *query, const struct db_trace *trace, stretch_fn *take,
                  void *closure);
