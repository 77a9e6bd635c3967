// Where exceptions land, from the table that C++ and Rust compilers make for each function.
#pragma once

#include "libcommon/binary/bounds/bounds.h"

// A call from `start` up to `end` may continue at `pad`.
struct call_site {
    uint64_t start, end, pad;
};

// Appends a struct call_site for each one of `part` that has a landing pad.
void landing_pads_read(const struct binary *binary, const struct function *part, GArray *sites);
