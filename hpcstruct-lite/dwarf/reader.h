// One thread's access to DWARF, since libdw's handles cannot be shared. It remembers what it has
// looked up. Paths that it returns belong to the findings.
#pragma once

#include "hpcstruct-lite/dwarf/image.h"
#include "hpcstruct-lite/findings.h"

#include <elfutils/libdw.h>

// What all the readers of a binary share.
struct dwarf_source {
    struct dwarf_image own, shared; // the second is the file that dwz made, if there is one
    struct findings *findings;
    uint64_t lowest; // anything below this address was dropped by the linker
};

// Notes libdw's last error in this thread as a trouble with `what`.
void dwarf_source_note_failure(const struct dwarf_source *source, const char *what);

struct dwarf_reader {
    const struct dwarf_source *source;
    Dwarf *dwarf, *shared;
    GHashTable *files_by_unit, *clean_paths, *children_by_die;
};

struct dwarf_reader *dwarf_reader_new(const struct dwarf_source *source);
void dwarf_reader_free(struct dwarf_reader *reader);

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

// Sets `parent` to the DIE that `die` is a child of. False if that is the unit itself.
bool dwarf_reader_parent(struct dwarf_reader *reader, Dwarf_Die *die, Dwarf_Die *parent);

// Moves `die` to the one that its attribute `name` refers to. False if it has none.
bool dwarf_follow(Dwarf_Die *die, int name);

// A constant attribute, or 0.
static inline uint64_t dwarf_number(Dwarf_Attribute *attribute)
{
    Dwarf_Word value;
    return attribute && dwarf_formudata(attribute, &value) == 0 ? value : 0;
}
