// Writes profile.db and cct.db.
#pragma once

#include "hpcmerge/values/plan.h"

// Collective. Only rank 0 has `tuples`. Clears the plan as soon as the spool has been read, to
// make room for the transposition.
bool values_write(struct plan *plan, const GString *tuples, struct error *err);
