// Finds the functions in code that neither symbols nor unwind tables describe.
#pragma once

#include "libcommon/binary/bounds/bounds.h"

// A struct function for all the code between the functions that `bounds` has so far. Unless
// `unnamed_too`, only for those that start at a symbol. It sets `bounds->is_piecewise`, and then
// searches only around `elf_addrs` and symbols, unless that is NULL. Free with g_array_unref.
GArray *discovery_run(struct bounds *bounds, bool unnamed_too, const GArray *elf_addrs);
