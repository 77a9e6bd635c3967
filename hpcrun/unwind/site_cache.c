// Signal-safe.
#include "hpcrun/unwind/site_cache.h"

#include "libcommon/guest/signal_safe.h"

// A collision costs a mispredicted branch in every walk, so the table is kept sparse.
enum { FIRST_SLOTS = 512, MOST_SLOTS = 1 << 17, GROWTH = 4, SLOTS_PER_SITE = 3 };

static size_t bytes_of(const struct site_cache *cache)
{
    return (cache->mask + (size_t)1) * sizeof *cache->slots;
}

static bool map_slots(struct site_cache *cache, uint32_t slots)
{
    *cache = (struct site_cache){.mask = slots - 1};
    cache->slots = pages_map(bytes_of(cache));
    if (!cache->slots)
        return false;
    site_cache_clear(cache); // A page that is read before it is written faults twice.
    return true;
}

bool site_cache_init(struct site_cache *cache)
{
    return map_slots(cache, FIRST_SLOTS);
}

void site_cache_clear(struct site_cache *cache)
{
    memset(cache->slots, 0, bytes_of(cache));
    cache->count = 0;
}

static void make_room(struct site_cache *cache)
{
    struct site_cache larger;
    if (cache->mask + 1 == MOST_SLOTS || !map_slots(&larger, (cache->mask + 1) * GROWTH)) {
        site_cache_clear(cache);
        return;
    }
    for (uint32_t i = 0; i <= cache->mask; i++)
        if (cache->slots[i].address)
            site_cache_add(&larger, &cache->slots[i]);
    pages_unmap(cache->slots, bytes_of(cache));
    *cache = larger;
}

void site_cache_add(struct site_cache *cache, const struct site *site)
{
    if (cache->count * SLOTS_PER_SITE > cache->mask)
        make_room(cache);
    *site_cache_slot(cache, site->address) = *site;
    cache->count++;
}
