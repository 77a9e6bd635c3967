// Which module lies at which addresses of the process. A map never changes and is never freed, so
// threads share it without a lock, and equal maps are one object.
// Signal-safe.
#pragma once

#include "libcommon/guest/arena.h"

struct mapping {
    uintptr_t start, end;
    uintptr_t bias;  // the process address less the ELF address
    uint64_t module; // its number in the measurement
    void *details;   // whatever else the loader keeps about it
};

struct load_map {
    const struct load_map *older;
    uint64_t hash;
    size_t count;
    struct mapping mappings[]; // ascending and disjoint
};

// Every map that the process has had. Starts zeroed; one user at a time.
struct load_map_history {
    const struct load_map *newest;
    struct arena arena;
};

// The map with exactly these mappings: an earlier one if it recurs. NULL without memory.
const struct load_map *load_map_intern(struct load_map_history *history,
                                       const struct mapping *mappings, size_t count);

// NULL if no mapping holds the address.
const struct mapping *load_map_find(const struct load_map *map, uintptr_t address);
