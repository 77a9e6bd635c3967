// The path of a database that -o does not name.
#pragma once

#include "hpcmerge/common/inputs.h"

// Beside the measurements, and named after them. Free with g_free.
char *default_path_beside(const GPtrArray *operands, const struct inputs *inputs);
// For when that cannot be written: in a temporary folder that only this user can enter.
char *default_path_elsewhere(const char *beside, const struct inputs *inputs, struct error *err);
