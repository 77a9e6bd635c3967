// The patterns of --focus and --hide.
#pragma once

#include "libcommon/formats/database/database.h"

// Sets `*marks`, by function, to whether any of the NULL-terminated `patterns` matches. It stays
// NULL if there are none. Free it with g_free, also after a failure.
bool patterns_mark(const struct database *db, const char *const *patterns, bool **marks,
                   struct error *err);
