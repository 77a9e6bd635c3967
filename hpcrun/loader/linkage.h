// The functions that a loaded module defines and imports, read from its dynamic section. Unlike
// dlsym this takes no lock, leaves dlerror alone, and calls nothing that a program can replace.
// Signal-safe.
#pragma once

#include <link.h>
#include <stdbool.h>

struct linkage {
    const struct link_map *map;
    const char *soname; // "" without one
    const char *strings;
    const Elf64_Sym *symbols;
    const uint16_t *versions;
    const Elf64_Verneed *needed_versions;
    const uint32_t *gnu_hash, *hash;
    const Elf64_Rela *eager, *lazy; // the relocations that may name a symbol
    size_t eager_count, lazy_count;
    bool has_search_path, needs_libraries;
};

struct linkage linkage_of(const struct link_map *map);

// libc, with the parts that were libraries of their own before glibc 2.34, and the dynamic loader.
bool linkage_is_libc(const struct linkage *module);
bool linkage_is_hpcrun(const struct linkage *module);

// A module's code lies before its dynamic section.
static inline bool linkage_holds(const struct linkage *module, const void *code)
{
    return module->map->l_addr <= (uintptr_t)code && (uintptr_t)code < (uintptr_t)module->map->l_ld;
}

// The default version of a function that the module defines, or NULL.
const Elf64_Sym *linkage_find(const struct linkage *module, const char *name);
const Elf64_Sym *linkage_find_variable(const struct linkage *module, const char *name);
// Where a call to a function goes. Accepts NULL.
void *linkage_address(const struct linkage *module, const Elf64_Sym *function);

// Returns where calls to `name` are to go, or NULL to leave them. They go to `now`, which lies in
// the importing module itself until a lazy import is first called.
typedef void *import_choice(const char *name, void *now, void *context);

// Offers `choose` each function that the library imports, but for those that need an old version.
void linkage_rebind(const struct linkage *library, import_choice *choose, void *context);

// Changes a pointer in a library's data, also one that became read-only after its relocation. It is
// left alone if it lies among the code, or in a library that was not linked for address 0.
void linkage_store(uintptr_t bias, uint64_t elf_addr, void *value);

// Whether `name` is one of the words of `list`, each of which ends with a space.
bool name_is_listed(const char *name, const char *list);
