// The symbols of a binary, from its own tables, its debug file and its MiniDebugInfo.
#pragma once

#include "libcommon/binary/binary.h"

enum symbol_class { SYMBOLS_OF_CODE, SYMBOLS_OF_DATA };

// From the most public to the least.
enum symbol_reach { REACH_EXPORTED, REACH_OLD_VERSION, REACH_GLOBAL, REACH_LOCAL };

enum { STEM_BITS = 20 };

struct symbol {
    uint64_t elf_addr, size;
    const char *name;
    uint32_t object_file; // the same for the local symbols of one object file; 0 for the others
    enum symbol_reach reach : 2;
    bool is_weak : 1;
    // A hash of the name up to its first dot, and whether it has one: for code, if there is a
    // .symtab. Names are quick to read only in the order of their table, so this is worked out
    // then.
    uint32_t stem : STEM_BITS;
    bool has_suffix : 1;
};

struct symbols {
    struct symbol *items; // ascending; of the aliases at one address, the public one comes first
    size_t count;
    struct binary *debug_file; // NULL if the binary holds its own debug information, or has none
    struct binary *packed;
    void *packed_image;
};

// `binary` must outlive the result.
struct symbols *symbols_load(const struct binary *binary, enum symbol_class wanted);
void symbols_free(struct symbols *symbols);

// The first of the aliases at exactly `elf_addr`, or NULL.
const struct symbol *symbols_at(const struct symbols *symbols, uint64_t elf_addr);
// Entry `index` of a symbol table. False beyond its end.
bool symbol_table_read(const struct section *table, size_t index, Elf64_Sym *entry);
