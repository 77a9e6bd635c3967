// The debug sections of one file, and libdw's view of them.
//
// Left to itself, libdw would unpack every compressed section, once for each thread. Here only the
// sections that matter are unpacked, side by side, into memory that all threads share.
#pragma once

#include "libcommon/binary/binary.h"

#include <elfutils/libdw.h>

// The largest first.
enum section_kind {
    DEBUG_INFO,
    DEBUG_STR,
    DEBUG_LINE,
    DEBUG_TYPES,
    DEBUG_RANGES,
    DEBUG_RNGLISTS,
    DEBUG_ABBREV,
    DEBUG_ADDR,
    DEBUG_STR_OFFSETS,
    DEBUG_LINE_STR,
    DEBUG_ARANGES,
    DEBUG_CU_INDEX,
    SECTION_KIND_COUNT
};

struct debug_sections {
    struct cursor of[SECTION_KIND_COUNT]; // empty if the file has none
    struct unpacking *unpacking;          // holds those that were compressed, or is NULL
};

// `file` must outlive the sections, which need releasing after a failure too. Where `is_split`, as
// for a .dwo or .dwp file, their names end in ".dwo".
bool debug_sections_read(struct debug_sections *sections, const struct binary *file, bool is_split,
                         struct error *err);

// The same in two steps, for one who reads few units. After the first, DEBUG_ARANGES can be read.
// The second may stop after the unit at offset `last_unit` of DEBUG_INFO.
#define ALL_UNITS UINT64_MAX
bool debug_sections_find(struct debug_sections *sections, const struct binary *file, bool is_split,
                         struct error *err);
bool debug_sections_unpack(struct debug_sections *sections, uint64_t last_unit, struct error *err);
// Unpacks further, if need be, so that `unit` and those before it can be read. Any thread may call.
bool debug_sections_reach(const struct debug_sections *sections, uint64_t unit, struct error *err);

// Accepts a zeroed struct.
void debug_sections_release(struct debug_sections *sections);

// How many bytes debug_sections_read has to unpack.
uint64_t debug_sections_packed_size(const struct binary *file);

// A handle of libdw on these bytes, which may lie anywhere, are not copied, and must outlive it. It
// shares nothing else with any other, so each thread can have its own. NULL if libdw refuses them.
Dwarf *debug_sections_begin(const struct cursor of[SECTION_KIND_COUNT]);
// Accepts NULL.
void debug_sections_end(Dwarf *dwarf);
