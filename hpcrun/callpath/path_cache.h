// A thread's tree nodes by a hash of the path that leads to them, so that a known path costs one
// probe however deep it is. It keeps 96 bits of the hash, so two paths never share one by chance.
// Signal-safe.
#pragma once

#include "hpcrun/unwind/wide_hash.h"
#include "libcommon/primitives/arena.h"

#include <stdbool.h>

// Half a cache line. `parent` and `stored` are here because the tree is seldom in the cache.
struct known_path {
    uint64_t first_hash;
    uint32_t second_hash;
    // The hash leaves open where in its function the innermost frame is. This is the leaf_mark of
    // the address that `node` stands for, or 0 if it is the same node for all.
    uint32_t leaf_mark;
    uint32_t node; // 0 in an empty slot
    uint32_t parent;
    const struct stored_node *stored;
};

static inline uint32_t leaf_mark(uintptr_t address)
{
    return address << 1 | 1;
}

struct path_cache {
    struct known_path *slots;
    uint32_t mask, count;
    struct arena *arena;
};

bool path_cache_init(struct path_cache *cache, struct arena *arena);
void path_cache_clear(struct path_cache *cache);

// The path, or an empty slot.
static inline struct known_path *path_cache_slot(const struct path_cache *cache,
                                                 struct wide_hash hash)
{
    for (size_t i = hash.first;; i++) {
        struct known_path *slot = &cache->slots[i & cache->mask];
        if ((slot->first_hash == hash.first && slot->second_hash == (uint32_t)hash.second) ||
            !slot->node)
            return slot;
    }
}

// For a path that is not in the cache. The others may move, or be forgotten if the cache is full.
void path_cache_add(struct path_cache *cache, const struct known_path *path);
