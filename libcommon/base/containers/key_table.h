// Numbers distinct keys 0, 1, 2... in the order in which they arrive. With a parent's number in the
// key it is a tree. It takes 24 to 32 bytes a key, where a GHashTable would take three times that.
// A zeroed struct is an empty table. Threads may look keys up together while none adds any.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NO_KEY UINT32_MAX

struct key {
    uint32_t parent, group;
    uint64_t value;
};

struct key_table {
    struct key *keys;
    uint32_t *slots; // the number of a key, or NO_KEY
    uint32_t count;
    size_t capacity; // a power of two; there are twice as many slots
};

// Makes room for `count` keys in all.
void key_table_reserve(struct key_table *table, size_t count);
void key_table_clear(struct key_table *table);

static inline bool key_equal(const struct key *a, struct key b)
{
    return a->value == b.value && a->parent == b.parent && a->group == b.group;
}

static inline uint32_t *key_table_slot(const struct key_table *table, struct key key)
{
    uint64_t hash = (key.value ^ (uint64_t)key.group << 40) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 32 ^ key.parent) * 0xd6e8feb86659fd93;
    for (size_t at = hash >> 32;; at++) {
        uint32_t *slot = &table->slots[at & (2 * table->capacity - 1)];
        if (*slot == NO_KEY || key_equal(&table->keys[*slot], key))
            return slot;
    }
}

// The key's number, or NO_KEY.
static inline uint32_t key_table_find(const struct key_table *table, struct key key)
{
    // In a tree, a first child mostly follows its parent, which is still in the cache.
    if (key.parent + 1 < table->count && key_equal(&table->keys[key.parent + 1], key))
        return key.parent + 1;
    return table->count ? *key_table_slot(table, key) : NO_KEY;
}

// The key's number, which is new if the key is.
static inline uint32_t key_table_add(struct key_table *table, struct key key)
{
    if (table->count == table->capacity)
        key_table_reserve(table, table->capacity + 1);
    uint32_t *slot = key_table_slot(table, key);
    if (*slot == NO_KEY) {
        table->keys[table->count] = key;
        *slot = table->count++;
    }
    return *slot;
}
