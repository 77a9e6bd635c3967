// Signal-safe.
#include "hpcrun/callpath/path_cache.h"

#include <string.h>

#include "libcommon/primitives/signal_safe.h"

enum { FIRST_SLOTS = 64, MOST_SLOTS = 1 << 16, GROWTH = 4 };

static size_t bytes_of(const struct path_cache *cache)
{
    return (cache->mask + (size_t)1) * sizeof *cache->slots;
}

bool path_cache_init(struct path_cache *cache, struct arena *arena)
{
    *cache = (struct path_cache){.mask = FIRST_SLOTS - 1, .arena = arena};
    cache->slots = arena_allocate_table(arena, bytes_of(cache));
    return cache->slots;
}

void path_cache_clear(struct path_cache *cache)
{
    memset(cache->slots, 0, bytes_of(cache));
    cache->count = 0;
}

static void put(struct path_cache *cache, const struct known_path *path)
{
    *path_cache_slot(cache, (struct wide_hash){path->first_hash, path->second_hash}) = *path;
    cache->count++;
}

static void make_room(struct path_cache *cache)
{
    struct path_cache larger = {.mask = (cache->mask + 1) * GROWTH - 1, .arena = cache->arena};
    if (larger.mask >= MOST_SLOTS ||
        !(larger.slots = arena_allocate_table(cache->arena, bytes_of(&larger)))) {
        path_cache_clear(cache);
        return;
    }
    for (uint32_t i = 0; i <= cache->mask; i++)
        if (cache->slots[i].node)
            put(&larger, &cache->slots[i]);
    arena_retire_table(cache->slots, bytes_of(cache));
    *cache = larger;
}

void path_cache_add(struct path_cache *cache, const struct known_path *path)
{
    if (cache->count >= cache->mask / 2)
        make_room(cache);
    put(cache, path);
}
