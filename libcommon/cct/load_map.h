// Which module lies at which addresses of the process, as far as one thread has had to find out.
// Signal-safe. A map has one user.
#pragma once

#include "libcommon/primitives/arena.h"

#include <stdbool.h>

struct mapping {
    uintptr_t start, end;
    uintptr_t bias;               // the process address less the ELF address
    struct loaded_binary *binary; // what the loader knows of the module, its number included
    uint64_t confirmed;           // the loader's note of when it last saw the module there
};

// Starts zeroed.
struct load_map {
    struct mapping *mappings; // ascending and disjoint
    size_t count, capacity;
};

// NULL if no mapping holds the address. The result lasts until the map changes.
struct mapping *load_map_find(const struct load_map *map, uintptr_t address);

bool load_map_overlaps(const struct load_map *map, uintptr_t start, uintptr_t end);
bool load_map_equal(const struct load_map *a, const struct load_map *b);

// These two return false without memory. `mapping` overlaps none of the map's.
bool load_map_add(struct load_map *map, const struct mapping *mapping, struct arena *arena);
bool load_map_copy_outside(struct load_map *to, const struct load_map *from, uintptr_t start,
                           uintptr_t end, struct arena *arena);
