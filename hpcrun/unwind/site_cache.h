// Sites by address. Threads share one table, without a lock, so that a site is described and stored
// once for the process. That holds only what stays true for good: a thread that meets a module that
// can be unloaded goes on with a table of its own.
// Signal-safe.
#pragma once

#include "hpcrun/unwind/site.h"

_Static_assert(sizeof(struct site) == 32, "a power of two, for site_cache_probe");

// One thread's view of an open-addressed table, in which an empty slot has address 0.
struct site_cache {
    struct site *slots;
    uint32_t mask;
    bool is_private;
    struct site_table *table;
};

// False without memory.
bool site_cache_init(struct site_cache *cache);
// Forgets the sites of modules that can be unloaded.
void site_cache_clear(struct site_cache *cache);
// Takes in what other threads have added since the shared table last grew.
void site_cache_catch_up(struct site_cache *cache);

// Each step of a walk waits for this, so it takes the return address as it was loaded, and goes to
// a byte offset in three operations.
static inline struct site *site_cache_probe(const struct site_cache *cache,
                                            uintptr_t return_address, size_t attempt)
{
    size_t offset = (return_address * 0x9e3779b97f4a7c15 >> 36) + attempt * sizeof *cache->slots;
    return (struct site *)((char *)cache->slots + (offset & cache->mask * sizeof *cache->slots));
}

// The site, or one that is all zeros.
static inline const struct site *site_cache_find(const struct site_cache *cache, uintptr_t address)
{
    static const struct site none;
    for (size_t attempt = 0;; attempt++) {
        const struct site *slot = site_cache_probe(cache, address + 1, attempt);
        uintptr_t held = __atomic_load_n(&slot->address, __ATOMIC_ACQUIRE);
        if (__builtin_expect(!held, 0))
            return &none;
        if (__builtin_expect(held == address, 1))
            return slot;
    }
}

// The other sites may move, or be forgotten.
void site_cache_add(struct site_cache *cache, const struct site *site);

// Replaces a site's rule FROM_CODE, or its lack of one, with another rule FROM_CODE. A thread that
// reads it just then may get half of each, which is checked like any such rule.
void site_cache_amend(const struct site_cache *cache, uintptr_t address, struct rule rule);
