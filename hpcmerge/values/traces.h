// Writes trace.db, straight from the measurements.
#pragma once

#include "hpcmerge/common/inputs.h"
#include "hpcmerge/values/plan.h"

// Collective. Does nothing unless the run was traced.
bool traces_write(const struct plan *plan, const struct inputs *inputs, struct error *err);
