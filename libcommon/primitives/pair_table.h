// A hash table from two words to one, which only grows.
// Signal-safe. A table has one user at a time.
#pragma once

#include "libcommon/primitives/arena.h"
#include "libcommon/primitives/hash.h"

#include <stdbool.h>

struct pair_slot {
    uint64_t first, second;
    void *value; // NULL in a free slot
};

// Starts zeroed.
struct pair_table {
    struct pair_slot *slots;
    uint32_t slot_count, slots_used;
};

static inline struct pair_slot *pair_table_slot(const struct pair_table *table, uint64_t first,
                                                uint64_t second)
{
    for (uint64_t i = hash_mix(hash_mix(0, first), second);; i++) {
        struct pair_slot *slot = &table->slots[i & (table->slot_count - 1)];
        if (!slot->value || (slot->first == first && slot->second == second))
            return slot;
    }
}

// NULL if the table lacks the pair.
static inline void *pair_table_find(const struct pair_table *table, uint64_t first, uint64_t second)
{
    return table->slots ? pair_table_slot(table, first, second)->value : NULL;
}

// For a pair that the table lacks. False without memory.
bool pair_table_add(struct pair_table *table, struct pair_slot entry, struct arena *arena);
