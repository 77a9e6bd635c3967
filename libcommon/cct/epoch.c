// Signal-safe.
#include "libcommon/cct/epoch.h"

#include "libcommon/primitives/signal_safe.h"

struct epoch *epoch_begin(struct bundle *bundle, struct arena *arena)
{
    struct epoch *epoch = arena_allocate(arena, sizeof *epoch);
    if (epoch)
        epoch->bundle = bundle;
    return epoch;
}

// The link to the last epoch, whose map may be overwritten: a spare that the last change left
// empty, a new one, or the oldest of a full list.
static struct epoch **link_to_spare(struct epoch *current, struct arena *arena)
{
    struct epoch **link = &current->next;
    for (int length = 2; *link && (*link)->load_map.count && length < EPOCHS_KEPT; length++)
        link = &(*link)->next;
    if (!*link)
        *link = epoch_begin(current->bundle, arena);
    return link;
}

bool epoch_admit(struct epoch **epochs, const struct mapping *mapping, struct arena *arena)
{
    struct epoch *current = *epochs;
    if (!load_map_overlaps(&current->load_map, mapping->start, mapping->end))
        return !mapping->binary || load_map_add(&current->load_map, mapping, arena);

    struct epoch **spare = link_to_spare(current, arena);
    if (!*spare)
        return false;
    struct load_map *map = &(*spare)->load_map;
    if (!load_map_copy_outside(map, &current->load_map, mapping->start, mapping->end, arena) ||
        (mapping->binary && !load_map_add(map, mapping, arena)))
        return false;

    struct epoch **link = &current->next;
    while (!load_map_equal(&(*link)->load_map, map))
        link = &(*link)->next;
    if (link != spare)
        map->count = 0;
    *epochs = *link;
    *link = (*epochs)->next;
    (*epochs)->next = current;
    return true;
}
