// The code of one compilation unit: for each address, its line and the calls inlined there.
// A unit belongs to the thread that has its reader.
#pragma once

#include "hpcstruct-lite/dwarf/names.h"

enum { MAX_DIE_DEPTH = 1024 };      // what is nested deeper counts as part of the DIE at this depth
enum { MAX_UNIT_RANGES = 1 << 23 }; // DIEs can share a list, so its size is no bound

// A call that was inlined. Number 0 stands for the function itself. An origin is followed by all
// that was inlined into it.
struct origin {
    uint32_t parent, end; // `end` is the first origin that is not inside this one
    uint32_t call_file, call_line;
    Dwarf_Die die;
    const struct declaration *callee; // filled on demand
    uint32_t scope, holder; // for the builder of scopes: the last one made for it, and in what
};

struct location {
    struct position position;
    uint32_t origin;
    uint64_t end; // where the next location begins
};

struct unit {
    struct naming naming;
    struct unit_files *files;
    const char *producer; // the compiler and perhaps its options, or NULL
    GArray *origins, *spans, *rows;
    GHashTable *entries;        // the number of the subprogram that starts at an address
    GHashTable *callees;        // by their DIE
    size_t next_span, next_row; // after those last found, since addresses mostly ascend
    size_t ranges_read;
    const GArray *wanted;
};

// With a NULL reader, or if it cannot be read, the unit is empty. It knows the inlined calls of
// the functions that reach into `wanted`, of ascending struct function, or with NULL of all.
void unit_open(struct unit *unit, struct dwarf_reader *reader, uint64_t offset,
               const GArray *wanted, struct findings *findings);
void unit_close(struct unit *unit);

struct location unit_locate(struct unit *unit, uint64_t elf_addr);
// The symbol of the function that the debug information has at `entry`, or NULL.
const char *unit_function_symbol(struct unit *unit, uint64_t entry);
// The function that starts at `entry`. Its `name` is NULL if there is neither symbol nor DIE.
struct declaration unit_function(struct unit *unit, uint64_t entry, const char *link_name);
const struct declaration *unit_callee(struct unit *unit, uint32_t origin);
struct position unit_call_site(struct unit *unit, uint32_t origin);
// A location as seen from `origin`, which it is within: its own position, or that of a call.
struct position unit_position_in(struct unit *unit, const struct location *location,
                                 uint32_t origin);

static inline struct origin *unit_origin(const struct unit *unit, uint32_t index)
{
    return &g_array_index(unit->origins, struct origin, index);
}

// Whether `inner` is `outer`, or was inlined into it at any depth.
static inline bool unit_is_within(const struct unit *unit, uint32_t inner, uint32_t outer)
{
    return outer <= inner && inner < unit_origin(unit, outer)->end;
}
