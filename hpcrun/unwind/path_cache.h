// A thread's tree nodes by a hash of the path that leads to them, so that a known path costs one
// probe however deep it is. An entry holds 96 bits of the hash: in a year of samples on a million
// threads, the chance of one mistake is below 10^-8.
// Signal-safe.
#pragma once

#include "hpcrun/loader/wide_hash.h"

#include <stdbool.h>
#include <stddef.h>

struct known_path {
    uint64_t first;
    uint32_t second;
    uint32_t value; // 0 in an empty slot
};

// Starts zeroed.
struct path_cache {
    struct known_path *slots;
    uint32_t mask, count;
};

static inline struct known_path *path_cache_slot(const struct path_cache *cache, uint64_t first,
                                                 uint32_t second)
{
    for (size_t i = first;; i++) {
        struct known_path *slot = &cache->slots[i & cache->mask];
        if ((slot->first == first && slot->second == second) || !slot->value)
            return slot;
    }
}

// 0 for a path that is not known.
static inline uint32_t path_cache_find(const struct path_cache *cache, struct wide_hash hash)
{
    return cache->slots ? path_cache_slot(cache, hash.first, hash.second)->value : 0;
}

// When the cache is as large as it may get, it forgets the others.
void path_cache_add(struct path_cache *cache, struct wide_hash hash, uint32_t value);
void path_cache_clear(struct path_cache *cache);
