// The debug sections of one file, and libdw's view of them.
//
// Left to itself, libdw would unpack every compressed section, once for each thread. Here only the
// sections that matter are unpacked, side by side, into an ELF file that all threads share.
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

// An ELF file in memory, which is all that libdw reads.
struct debug_image {
    uint8_t *bytes;
    size_t size;
    bool is_owned;
};

struct debug_sections {
    struct cursor of[SECTION_KIND_COUNT]; // empty if the file has none
    struct debug_image image;             // holds them
};

// `file` must outlive the sections, which need releasing after a failure too. Where `is_split`, as
// for a .dwo or .dwp file, their names end in ".dwo".
bool debug_sections_read(struct debug_sections *sections, const struct binary *file, bool is_split,
                         struct error *err);
// Copies the bytes behind `sections->of` into an ELF file of their own, and points there instead.
// Those that lie in `common`, itself made by this function, are mapped and not copied. Only a file
// that is made without `common` can serve as one.
void debug_sections_gather(struct debug_sections *sections, const struct debug_sections *common);
// Accepts a zeroed struct.
void debug_sections_release(struct debug_sections *sections);

// A handle of libdw on the sections, which must outlive it. It shares nothing else with any other,
// so each thread can have its own. NULL if libdw refuses them.
Dwarf *debug_sections_begin(const struct debug_sections *sections);
// Accepts NULL.
void debug_sections_end(Dwarf *dwarf);
