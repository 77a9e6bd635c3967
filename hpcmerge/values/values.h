// Writes profile.db and cct.db.
#pragma once

#include "hpcmerge/values/plan.h"

// Collective. Only rank 0 has `tuples`.
bool values_write(const struct plan *plan, const GString *tuples, struct error *err);
