// The code that no known function covers.
//
// Where there is much of it, it is searched in pieces of a few functions each. Whether a piece ends
// at an address depends only on the bytes around it, so one piece can be found and searched without
// the others, with the same result.
#pragma once

#include "libcommon/binary/bounds/bounds.h"

struct gap {
    uint64_t start, end;
    bool starts_section;
};

// Of struct gap, ascending. Free with g_array_unref.
GArray *gaps_list(const struct bounds *bounds);

// The piece of `gap` that holds `elf_addr`.
struct gap gap_piece_at(const struct binary *binary, const struct gap *gap, uint64_t elf_addr);
