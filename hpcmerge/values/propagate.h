// From the costs that were charged to a profile's calls, to its values in every scope at every
// context. The work is proportional to the profile, whatever the size of the whole tree.
#pragma once

#include "hpcmerge/values/plan.h"
#include "libcommon/formats/database/writer/rows.h"

// Working memory for one thread.
struct propagator *propagator_new(const struct plan *plan);
void propagator_free(struct propagator *propagator);
DEFINE_OWNER(propagator, propagator_free)

// `spooled` is the profile's index in the spool. The result has its contexts and values in
// reverse order. It is valid until the next call, and empty if the spool has failed.
struct rows *propagate(struct propagator *propagator, uint32_t spooled);
