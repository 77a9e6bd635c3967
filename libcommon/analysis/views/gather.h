// What tells the kinds of view apart: which contexts lie one level below a row, and which of them
// share a row.
#pragma once

#include "libcommon/analysis/views/view.h"

// Candidates with equal keys become one row. It has no padding, so it is compared as bytes.
struct row_key {
    const void *item;           // a function, a file or a module
    const struct db_file *file; // of a call site, loop or line
    uint64_t elf_addr;
    uint32_t line;
    uint16_t kind, is_own_cost;
};

struct candidate {
    struct row_key key;
    struct row_member member;
    uint32_t group;
};

// What VIEW_BOTTOM_UP climbs through: much smaller than the contexts, so more of it is cached.
struct callers;
struct callers *callers_find(const struct costs *costs);
void callers_free(struct callers *callers);

// The key of a context's row in VIEW_TOP_DOWN or VIEW_CALLS, or false if it never has one. A row
// takes in all that lies below its contexts, unless it stands for their own cost.
bool gather_tree_key(const struct costs *costs, enum view_kind kind, uint32_t context,
                     struct row_key *key);

// Appends to `candidates`, an array of struct candidate. Only VIEW_BOTTOM_UP needs `callers`.
void gather_children(const struct costs *costs, enum view_kind kind, const struct callers *callers,
                     const struct row *row, GArray *candidates);
