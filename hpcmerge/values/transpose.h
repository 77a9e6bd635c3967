// The second half of the transposition: sorts each block of the spill into its part of cct.db.
#pragma once

#include "hpcmerge/values/spill.h"

// Collective. Writes cct.db, removes the spill, and gives rank 0 the summary profile.
bool transpose(const struct plan *plan, struct spill *spill, struct rows *summary,
               struct error *err);
