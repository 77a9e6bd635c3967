// Bounds in HPCToolkit's form: cut points that divide the code, with no ends and no gaps.
#pragma once

#include "libcommon/binary/bounds/bounds.h"

// The start of each function and both ends of each code section, ascending and distinct.
// Free the array of uint64_t with g_array_unref.
GArray *table_cut_points(const struct bounds *bounds);
