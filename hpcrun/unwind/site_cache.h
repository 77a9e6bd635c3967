// A thread's sites by address.
// Signal-safe.
#pragma once

#include "hpcrun/unwind/site.h"

// An open-addressed table. An empty slot has address 0.
struct site_cache {
    struct site *slots;
    uint32_t mask, count;
};

bool site_cache_init(struct site_cache *cache);
void site_cache_clear(struct site_cache *cache);

// The site, or an empty slot.
static inline struct site *site_cache_slot(const struct site_cache *cache, uintptr_t address)
{
    for (size_t i = address * 0x9e3779b97f4a7c15 >> 40;; i++) {
        struct site *slot = &cache->slots[i & cache->mask];
        if (__builtin_expect(slot->address == address, 1) || !slot->address)
            return slot;
    }
}

// For a site that is not in the cache. The others may move, or be forgotten if it is full.
void site_cache_add(struct site_cache *cache, const struct site *site);
