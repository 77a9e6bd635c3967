// Signal-safe.
#include "hpcrun/unwind/site_cache.h"

#include "libcommon/primitives/signal_safe.h"

// A collision costs a mispredicted branch in every walk, so the table is kept sparse.
enum { FIRST_SLOTS = 512, MOST_SLOTS = 1 << 17, GROWTH = 4, SLOTS_PER_SITE = 3 };

struct site_table {
    uint32_t slot_count;
    atomic_uint site_count;
    _Alignas(64) struct site slots[];
};

// One that has been outgrown stays, since another thread may be reading it.
static struct site_table *_Atomic shared;

static size_t bytes_for(uint32_t slot_count)
{
    return sizeof(struct site_table) + slot_count * sizeof(struct site);
}

static struct site_table *table_new(uint32_t slot_count)
{
    struct site_table *table = pages_map_resident(bytes_for(slot_count));
    if (table)
        table->slot_count = slot_count;
    return table;
}

static void table_free(struct site_table *table)
{
    pages_unmap(table, bytes_for(table->slot_count));
}

static struct site_cache view_of(struct site_table *table, bool is_private)
{
    return (struct site_cache){table->slots, table->slot_count - 1, is_private, table};
}

// A slot that is being filled holds the complement of its address, which is negative.
static bool is_filled(const struct site *slot)
{
    return (intptr_t)__atomic_load_n(&slot->address, __ATOMIC_ACQUIRE) > 0;
}

// False if the table is full.
static bool put(const struct site_cache *cache, const struct site *site)
{
    if (cache->table->site_count++ > cache->mask / SLOTS_PER_SITE)
        return false;
    struct site claim = *site;
    claim.address = ~site->address;
    for (size_t attempt = 0;; attempt++) {
        struct site *slot = site_cache_probe(cache, site->address + 1, attempt);
        if (__sync_bool_compare_and_swap(&slot->address, 0, claim.address)) {
            *slot = claim;
            __atomic_store_n(&slot->address, site->address, __ATOMIC_RELEASE);
            return true;
        }
    }
}

// NULL at the largest size, or without memory.
static struct site_table *larger_copy(const struct site_table *table)
{
    struct site_table *larger =
        table->slot_count < MOST_SLOTS ? table_new(table->slot_count * GROWTH) : NULL;
    if (!larger)
        return NULL;
    struct site_cache view = view_of(larger, true);
    for (uint32_t i = 0; i < table->slot_count; i++)
        if (is_filled(&table->slots[i]))
            put(&view, &table->slots[i]);
    return larger;
}

// Another thread may have replaced `old` first.
static void share(struct site_table *old, struct site_table *table)
{
    if (!atomic_compare_exchange_strong(&shared, &old, table))
        table_free(table);
}

bool site_cache_init(struct site_cache *cache)
{
    struct site_table *first = shared ? NULL : table_new(FIRST_SLOTS);
    if (first)
        share(NULL, first);
    if (!shared)
        return false;
    *cache = view_of(shared, false);
    return true;
}

void site_cache_clear(struct site_cache *cache)
{
    if (!cache->is_private)
        return;
    memset(cache->slots, 0, cache->table->slot_count * sizeof *cache->slots);
    cache->table->site_count = 0;
}

void site_cache_catch_up(struct site_cache *cache)
{
    if (!cache->is_private)
        *cache = view_of(shared, false);
}

static bool make_private(struct site_cache *cache)
{
    struct site_table *own = table_new(FIRST_SLOTS);
    if (own)
        *cache = view_of(own, true);
    return own;
}

static bool make_room(struct site_cache *cache)
{
    struct site_table *larger = larger_copy(cache->table);
    if (!larger && !cache->is_private)
        return make_private(cache);
    if (!larger) {
        site_cache_clear(cache);
    } else if (cache->is_private) {
        table_free(cache->table);
        *cache = view_of(larger, true);
    } else {
        share(cache->table, larger);
        site_cache_catch_up(cache);
    }
    return true;
}

void site_cache_add(struct site_cache *cache, const struct site *site)
{
    if (site->is_unloadable && !cache->is_private && !make_private(cache))
        return;
    while (!put(cache, site) && make_room(cache))
        ;
}

void site_cache_amend(const struct site_cache *cache, uintptr_t address, struct rule rule)
{
    struct site *site = (struct site *)site_cache_find(cache, address);
    if (site->address)
        site->rule = rule;
}
