// Adds up what was spent at each instruction of the sampled loops, and writes the loop file.
#pragma once

#include "hpcmerge/contexts/loops.h"
#include "hpcmerge/values/plan.h"

// Collective. Only rank 0 has anything in `merged` and `units`, which are by metric.
bool loops_write(const struct plan *plan, const struct merged_loops *merged,
                 const enum metric_unit *units, struct error *err);
