// Where indirect jumps go: the tables behind switch statements and computed gotos.
#pragma once

#include "libcommon/binary/code/code.h"

#include <glib.h>

struct table_jump {
    uint32_t instruction;
    uint32_t table; // jumps through one table have the same number
};

struct table_case {
    uint32_t table;
    uint32_t instruction;
};

// Each table has at least one case. Cases outside the code are left out.
struct jump_tables {
    GArray *jumps; // of struct table_jump, ordered by table
    GArray *cases; // of struct table_case, ordered by table
    uint32_t count;
};

void jump_tables_find(struct jump_tables *tables, const struct code *code);
void jump_tables_release(struct jump_tables *tables);
