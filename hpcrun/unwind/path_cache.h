// A thread's tree nodes by a hash of the path that leads to them, so that a known path costs one
// probe however deep it is. The hash has 128 bits, so two paths never share one by chance.
// Signal-safe.
#pragma once

#include "hpcrun/unwind/wide_hash.h"

#include <stdbool.h>
#include <stddef.h>

struct known_path {
    struct wide_hash hash;
    // The hash leaves open where in its function the innermost frame is. This is the address that
    // `node` stands for, or 0 if it is the same node for all.
    uintptr_t leaf_address;
    uint32_t node; // 0 in an empty slot
};

struct path_cache {
    struct known_path *slots;
    uint32_t mask, count;
};

bool path_cache_init(struct path_cache *cache);
void path_cache_clear(struct path_cache *cache);

// The path, or an empty slot.
static inline struct known_path *path_cache_slot(const struct path_cache *cache,
                                                 struct wide_hash hash)
{
    for (size_t i = hash.first;; i++) {
        struct known_path *slot = &cache->slots[i & cache->mask];
        if ((slot->hash.first == hash.first && slot->hash.second == hash.second) || !slot->node)
            return slot;
    }
}

// For a path that is not in the cache. The others may move, or be forgotten if the cache is full.
void path_cache_add(struct path_cache *cache, const struct known_path *path);
