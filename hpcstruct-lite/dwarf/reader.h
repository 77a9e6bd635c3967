// One thread's access to DWARF, since libdw's handles cannot be shared. It remembers what it has
// looked up. Paths that it returns belong to the findings.
#pragma once

#include "hpcstruct-lite/dwarf/attributes.h"
#include "hpcstruct-lite/dwarf/line_table.h"
#include "hpcstruct-lite/dwarf/split.h"

// What all the readers of a binary share.
struct dwarf_source {
    struct debug_sections own, shared; // the second is the file that dwz made, if there is one
    struct split_search splits;
    struct findings *findings;
    uint64_t lowest; // anything below this address was dropped by the linker
    bool is_sparse;  // few of the units will be read
};

// Notes libdw's last error in this thread as a trouble with `what`.
void dwarf_source_note_failure(const struct dwarf_source *source, const char *what);

// Comes before reading `unit`, which may be ALL_UNITS. Notes a trouble if it fails.
bool dwarf_source_reach(const struct dwarf_source *source, uint64_t unit);

struct dwarf_reader {
    const struct dwarf_source *source;
    Dwarf *dwarf, *shared;
    Dwarf *alone;            // on just the unit in use, or NULL
    struct split_unit split; // the one in use, if any
    Dwarf_CU *skeleton;      // of that
    GHashTable *files_by_unit, *clean_paths, *children_by_die;
};

struct dwarf_reader *dwarf_reader_new(const struct dwarf_source *source);
void dwarf_reader_free(struct dwarf_reader *reader);

// Finds the DIE of the unit whose header is at `offset`. Those of the unit before become invalid.
bool dwarf_reader_open_unit(struct dwarf_reader *reader, uint64_t offset, Dwarf_Die *unit);

// Moves the DIE of a unit from a skeleton to its split unit, if it is one and that is found. The
// DIEs of the split unit before it become invalid.
void dwarf_reader_follow_skeleton(struct dwarf_reader *reader, Dwarf_Die *unit);

// The source files of a compilation unit.
struct unit_files {
    struct line_table *table; // NULL if it has none
    const char *compile_folder;
    const char **paths; // filled on demand
};

struct unit_files *dwarf_reader_files(struct dwarf_reader *reader, Dwarf_CU *unit);
// The path of file number `index`, absolute if DWARF allows, or NULL.
const char *dwarf_reader_path(struct dwarf_reader *reader, struct unit_files *files,
                              uint64_t index);

enum { MAX_DECLARATION_DEPTH = 64 };

// Sets `parent` to the DIE that `die` is a child of. False if that is the unit itself, or too deep.
bool dwarf_reader_parent(struct dwarf_reader *reader, Dwarf_Die *die, Dwarf_Die *parent);
