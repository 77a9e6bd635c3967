// A thread's sites by address.
// Signal-safe.
#pragma once

#include "hpcrun/unwind/site.h"

_Static_assert(sizeof(struct site) == 32, "a power of two, for site_cache_slot");

// An open-addressed table. An empty slot has address 0.
struct site_cache {
    struct site *slots;
    uint32_t mask, count;
};

bool site_cache_init(struct site_cache *cache);
void site_cache_clear(struct site_cache *cache);

// Each step of a walk waits for this, so it takes the return address as it was loaded, and goes to
// a byte offset in three operations.
static inline struct site *site_cache_probe(const struct site_cache *cache,
                                            uintptr_t return_address, size_t attempt)
{
    size_t offset = (return_address * 0x9e3779b97f4a7c15 >> 36) + attempt * sizeof *cache->slots;
    return (struct site *)((char *)cache->slots + (offset & cache->mask * sizeof *cache->slots));
}

// The site, or an empty slot.
static inline struct site *site_cache_slot(const struct site_cache *cache, uintptr_t address)
{
    for (size_t attempt = 0;; attempt++) {
        struct site *slot = site_cache_probe(cache, address + 1, attempt);
        if (__builtin_expect(slot->address == address, 1) || !slot->address)
            return slot;
    }
}

// For a site that is not in the cache. The others may move, or be forgotten if it is full.
void site_cache_add(struct site_cache *cache, const struct site *site);
