// Signal-safe.
#include "hpcrun/unwind/path_cache.h"

#include "libcommon/guest/arena.h"

#include <string.h>

#include "libcommon/guest/signal_safe.h"

enum { FIRST_SLOTS = 256, MOST_SLOTS = 1 << 16, GROWTH = 4 };

static size_t bytes_of(const struct path_cache *cache)
{
    return (cache->mask + (size_t)1) * sizeof *cache->slots;
}

void path_cache_clear(struct path_cache *cache)
{
    if (cache->count)
        memset(cache->slots, 0, bytes_of(cache));
    cache->count = 0;
}

static void make_room(struct path_cache *cache)
{
    uint32_t slots = cache->slots ? (cache->mask + 1) * GROWTH : FIRST_SLOTS;
    struct path_cache larger = {.mask = slots - 1, .count = cache->count};
    if (slots > MOST_SLOTS || !(larger.slots = pages_map(bytes_of(&larger)))) {
        path_cache_clear(cache);
        return;
    }
    for (uint32_t i = 0; cache->slots && i <= cache->mask; i++) {
        struct known_path path = cache->slots[i];
        if (path.value)
            *path_cache_slot(&larger, path.first, path.second) = path;
    }
    pages_unmap(cache->slots, bytes_of(cache));
    *cache = larger;
}

void path_cache_add(struct path_cache *cache, struct wide_hash hash, uint32_t value)
{
    if (cache->count >= cache->mask / 2)
        make_room(cache);
    if (!cache->slots)
        return;
    *path_cache_slot(cache, hash.first, hash.second) =
        (struct known_path){hash.first, hash.second, value};
    cache->count++;
}
