// Signal-safe.
#include "libcommon/cct/load_map.h"

#include <string.h>

#include "libcommon/primitives/signal_safe.h"

enum { FIRST_CAPACITY = 8 };

static size_t first_ending_after(const struct load_map *map, uintptr_t address)
{
    size_t low = 0, high = map->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (map->mappings[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

struct mapping *load_map_find(const struct load_map *map, uintptr_t address)
{
    size_t i = first_ending_after(map, address);
    return i < map->count && map->mappings[i].start <= address ? &map->mappings[i] : NULL;
}

bool load_map_overlaps(const struct load_map *map, uintptr_t start, uintptr_t end)
{
    size_t i = first_ending_after(map, start);
    return i < map->count && map->mappings[i].start < end;
}

bool load_map_equal(const struct load_map *a, const struct load_map *b)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (a->mappings[i].binary != b->mappings[i].binary ||
            a->mappings[i].bias != b->mappings[i].bias)
            return false;
    return true;
}

static bool grow(struct load_map *map, struct arena *arena)
{
    size_t capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY;
    struct mapping *mappings = arena_allocate_table(arena, capacity * sizeof *mappings);
    if (!mappings)
        return false;
    if (map->count)
        memcpy(mappings, map->mappings, map->count * sizeof *mappings);
    arena_retire_table(map->mappings, map->capacity * sizeof *mappings);
    map->mappings = mappings;
    map->capacity = capacity;
    return true;
}

bool load_map_add(struct load_map *map, const struct mapping *mapping, struct arena *arena)
{
    if (map->count == map->capacity && !grow(map, arena))
        return false;
    size_t i = first_ending_after(map, mapping->start);
    memmove(&map->mappings[i + 1], &map->mappings[i], (map->count++ - i) * sizeof *mapping);
    map->mappings[i] = *mapping;
    return true;
}

bool load_map_copy_outside(struct load_map *to, const struct load_map *from, uintptr_t start,
                           uintptr_t end, struct arena *arena)
{
    to->count = 0;
    for (size_t i = 0; i < from->count; i++) {
        const struct mapping *mapping = &from->mappings[i];
        if ((mapping->end <= start || mapping->start >= end) && !load_map_add(to, mapping, arena))
            return false;
    }
    return true;
}
