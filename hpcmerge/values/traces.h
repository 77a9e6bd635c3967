// Writes trace.db.
#pragma once

#include "hpcmerge/values/plan.h"

// Collective. Does nothing unless the run was traced.
bool traces_write(const struct plan *plan, struct error *err);
