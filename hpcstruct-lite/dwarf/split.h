// Split DWARF: the binary holds a skeleton of each unit, with its lines, and the rest is in the
// unit's .dwo file, or in a .dwp package of them all.
//
// libdw's own search is not used. It reads no package before release 0.191, does not tell where it
// looked, and keeps every file in memory to the end.
#pragma once

#include "hpcstruct-lite/common/findings.h"
#include "hpcstruct-lite/dwarf/sections.h"

// A .dwo or .dwp file. Threads may share it.
struct split_file {
    struct binary *binary; // NULL if there is none
    struct debug_sections sections;
};

// What the skeletons of one binary have in common.
struct split_search {
    const struct debug_sections *skeletons;
    const char *binary_path;
    struct split_file package;
    struct findings *findings;
};

// Looks for the package, which is named after the binary. Release it after the last unit.
void split_search_begin(struct split_search *search, const char *binary_path,
                        const struct debug_sections *skeletons, struct findings *findings);
void split_search_release(struct split_search *search);

struct split_unit {
    Dwarf *dwarf;
    Dwarf_Die die;
    struct split_file file; // its .dwo file, if it is not in the package
    uint64_t range_base;    // what its lists of ranges count from, which only the skeleton says
};

// The name of the .dwo file if the unit of this DIE is a skeleton, or else NULL.
const char *split_file_name(Dwarf_Die *unit);

// If it is not found, that is noted in the findings, and the result is false.
bool split_unit_open(struct split_unit *unit, const struct split_search *search,
                     Dwarf_Die *skeleton);
// Accepts a zeroed struct, and leaves one.
void split_unit_close(struct split_unit *unit);
