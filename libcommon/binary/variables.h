// The static variables of a binary, from its symbol tables and those of its debug file.
#pragma once

#include "libcommon/binary/binary.h"

struct variable {
    uint64_t elf_addr, size;
    const char *link_name; // as in the symbol table
};

struct variables {
    struct variable *items; // ascending, one for each address
    size_t count;
    struct symbols *symbols;
};

// `binary` must outlive the result.
struct variables *variables_load(const struct binary *binary);
void variables_free(struct variables *variables);
DEFINE_OWNER(variables, variables_free)

// The name, as its author wrote it, of the variable that holds `elf_addr`, or NULL. Use g_free.
char *variables_name_at(const struct variables *variables, uint64_t elf_addr);
