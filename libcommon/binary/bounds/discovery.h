// Finds the functions in code that neither symbols nor unwind tables describe.
#pragma once

#include "libcommon/binary/bounds/bounds.h"

// A struct function for all the code between the functions that `bounds` has so far. Unless
// `unnamed_too`, only for those that start at a symbol. Free with g_array_unref.
GArray *discovery_run(const struct bounds *bounds, bool unnamed_too);
