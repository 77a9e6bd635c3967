// Joins the cold parts that a compiler split off to the functions that they came from.
#pragma once

#include "libcommon/binary/bounds/bounds.h"
#include "libcommon/primitives/eh_frame/eh_frame.h"

// An entry of .eh_frame whose code lies below that of the entry before.
struct setback {
    uint64_t start, previous_start;
    size_t offset; // for eh_frame_next
};

// Sets `owner` and `next_part` of the functions. `frames` may be empty. Unless `elf_addrs` is NULL,
// parts need be joined only for the functions there.
void cold_parts_join(struct bounds *bounds, const struct eh_section *frames, const GArray *setbacks,
                     const GArray *elf_addrs);
