// A map from a key that is not 0 to a few words, shared by all threads.
// Signal-safe. It has many locks, each held briefly. Where one cannot be had, because this thread
// was interrupted with one or its holder does not come back, the call fails.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ADDRESS_TABLE_SHARDS = 64 };

struct address_shard {
    _Alignas(64) atomic_bool locked;
    size_t count, capacity;
    uint64_t *slots;
};

struct address_table {
    size_t value_words;
    struct address_shard shards[ADDRESS_TABLE_SHARDS];
};

// Empties the table without touching its old contents, which a forked child cannot trust.
// `value_size` is a multiple of 8.
void address_table_init(struct address_table *table, size_t value_size);

// Starts to bring the key's place into the cache.
void address_table_prefetch(const struct address_table *table, uint64_t key);

// Replaces any value that the key had.
enum address_put { ADDRESS_NOT_STORED, ADDRESS_ADDED, ADDRESS_REPLACED };
enum address_put address_table_put(struct address_table *table, uint64_t key, const void *value);

// Both copy the value out, or return false. Taking also removes it.
bool address_table_get(struct address_table *table, uint64_t key, void *value);
bool address_table_take(struct address_table *table, uint64_t key, void *value);
