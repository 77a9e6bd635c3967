// A merge, from operands to a published database:
//
//   survey/       each rank reads its files, uniting their call paths and spooling their values
//   contexts/     rank 0 turns the united call paths into functions, loops and lines
//   threads/      rank 0 puts the profiles in order
//   values/       each rank writes its traces, blame and profiles, and transposes its contexts
//   destination/  rank 0 puts the result in place
#pragma once

#include "hpcmerge/common/settings.h"

// Collective; all ranks fail together, with the same error. Only rank 0 has `operands`, and gets
// the path of the database, unless this is a dry run. Free it with g_free.
bool merge(const struct settings *settings, const GPtrArray *operands, char **database,
           struct error *err);
