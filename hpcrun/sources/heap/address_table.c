// Open addressing with linear probing. A slot is its key and then its value.
#include "hpcrun/sources/heap/address_table.h"

#include "hpcrun/state/thread.h"
#include "libcommon/primitives/arena.h"
#include "libcommon/primitives/hash.h"
#include "libcommon/primitives/raw_syscall.h"

#include <string.h>
#include <sys/mman.h>

#include "libcommon/primitives/signal_safe.h"

enum { FIRST_CAPACITY = 128, SPARSE_BELOW = 1024, SPINS = 100, YIELDS = 1000000, SHARD_SHIFT = 58 };
_Static_assert(ADDRESS_TABLE_SHARDS == 1 << (64 - SHARD_SHIFT), "the top bits choose the shard");

static THREAD_LOCAL volatile bool holds_a_lock;

// Neighbouring blocks tend to come and go together, so those within 256 bytes share cache lines.
static uint64_t hash_of(uint64_t key)
{
    return hash_mix(0, key / 256) + key % 256 / 32;
}

static bool try_lock(struct address_shard *shard)
{
    return !atomic_exchange_explicit(&shard->locked, true, memory_order_acquire);
}

__attribute__((cold)) static bool wait_for_lock(struct address_shard *shard)
{
    for (int tries = 0; tries < SPINS + YIELDS; tries++) {
        if (try_lock(shard))
            return true;
        if (tries >= SPINS)
            RAW_SYSCALL(sched_yield);
    }
    return false;
}

static inline struct address_shard *lock(struct address_table *table, uint64_t key)
{
    if (holds_a_lock)
        return NULL;
    holds_a_lock = true;
    struct address_shard *shard = &table->shards[hash_of(key) >> SHARD_SHIFT];
    atomic_signal_fence(memory_order_seq_cst);
    if (is_only_thread() || try_lock(shard) || wait_for_lock(shard))
        return shard;
    holds_a_lock = false;
    return NULL;
}

static void unlock(struct address_shard *shard)
{
    atomic_store_explicit(&shard->locked, false, memory_order_release);
    atomic_signal_fence(memory_order_seq_cst);
    holds_a_lock = false;
}

static void copy_words(void *to, const void *from, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        memcpy((char *)to + 8 * i, (const char *)from + 8 * i, 8);
        __asm__(""); // A call of memcpy would cost more than these few words.
    }
}

// The index of the key's slot, or of the empty one where it belongs.
static size_t probe(const struct address_shard *shard, size_t stride, uint64_t key)
{
    size_t mask = shard->capacity - 1, index = hash_of(key) & mask;
    while (shard->slots[index * stride] && shard->slots[index * stride] != key)
        index = (index + 1) & mask;
    return index;
}

// While the table fits in a cache, what costs is the mispredicted branch of a collision.
static bool has_room(const struct address_shard *shard)
{
    return shard->count < shard->capacity / 8 * (shard->capacity < SPARSE_BELOW ? 1 : 5);
}

static bool grow(struct address_shard *shard, size_t stride)
{
    size_t old_capacity = shard->capacity;
    size_t capacity = old_capacity ? 2 * old_capacity : FIRST_CAPACITY;
    size_t size = capacity * stride * 8;
    uint64_t *old = shard->slots, *slots = pages_map(size);
    if (!slots)
        return false;
    // Neither is needed, but they spare a fork the copying and us a fault for each page.
    RAW_SYSCALL(madvise, slots, size, MADV_WIPEONFORK);
#ifdef MADV_POPULATE_WRITE
    RAW_SYSCALL(madvise, slots, size, MADV_POPULATE_WRITE);
#endif
    __atomic_store_n(&shard->slots, slots, __ATOMIC_RELAXED);
    __atomic_store_n(&shard->capacity, capacity, __ATOMIC_RELAXED);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i * stride])
            copy_words(slots + probe(shard, stride, old[i * stride]) * stride, old + i * stride,
                       stride);
    pages_unmap(old, old_capacity * stride * 8);
    return true;
}

// Closes the hole with those later slots of its run that may move back.
static void remove_slot(struct address_shard *shard, size_t stride, size_t hole)
{
    size_t mask = shard->capacity - 1;
    uint64_t *slots = shard->slots;
    for (size_t next = (hole + 1) & mask; slots[next * stride]; next = (next + 1) & mask) {
        if (((next - hash_of(slots[next * stride])) & mask) >= ((next - hole) & mask)) {
            copy_words(slots + hole * stride, slots + next * stride, stride);
            hole = next;
        }
    }
    slots[hole * stride] = 0;
    shard->count--;
}

void address_table_init(struct address_table *table, size_t value_size)
{
    memset(table, 0, sizeof *table);
    table->value_words = value_size / 8;
}

void address_table_prefetch(const struct address_table *table, uint64_t key)
{
    const struct address_shard *shard = &table->shards[hash_of(key) >> SHARD_SHIFT];
    uintptr_t slots = (uintptr_t)__atomic_load_n(&shard->slots, __ATOMIC_RELAXED);
    size_t index = hash_of(key) & (__atomic_load_n(&shard->capacity, __ATOMIC_RELAXED) - 1);
    __builtin_prefetch((void *)(slots + index * (table->value_words + 1) * 8), true);
}

enum address_put address_table_put(struct address_table *table, uint64_t key, const void *value)
{
    struct address_shard *shard = lock(table, key);
    if (!shard)
        return ADDRESS_NOT_STORED;
    size_t stride = table->value_words + 1;
    enum address_put outcome = ADDRESS_NOT_STORED;
    if (has_room(shard) || grow(shard, stride)) {
        uint64_t *slot = shard->slots + probe(shard, stride, key) * stride;
        outcome = *slot ? ADDRESS_REPLACED : ADDRESS_ADDED;
        shard->count += !*slot;
        *slot = key;
        copy_words(slot + 1, value, table->value_words);
    }
    unlock(shard);
    return outcome;
}

static bool find(struct address_table *table, uint64_t key, void *value, bool remove)
{
    struct address_shard *shard = lock(table, key);
    if (!shard)
        return false;
    size_t stride = table->value_words + 1;
    size_t index = shard->count ? probe(shard, stride, key) : 0;
    bool found = shard->count && shard->slots[index * stride];
    if (found)
        copy_words(value, shard->slots + index * stride + 1, table->value_words);
    if (found && remove)
        remove_slot(shard, stride, index);
    unlock(shard);
    return found;
}

bool address_table_get(struct address_table *table, uint64_t key, void *value)
{
    return find(table, key, value, false);
}

bool address_table_take(struct address_table *table, uint64_t key, void *value)
{
    return find(table, key, value, true);
}
