// Signal-safe.
#include "libcommon/primitives/pair_table.h"

#include "libcommon/primitives/signal_safe.h"

enum { FIRST_SLOTS = 32, MOST_SLOTS = 1 << 30 };

static bool grow(struct pair_table *table, struct arena *arena)
{
    struct pair_table larger = {.slot_count = table->slots ? 2 * table->slot_count : FIRST_SLOTS,
                                .slots_used = table->slots_used};
    if (larger.slot_count > MOST_SLOTS ||
        !(larger.slots = arena_allocate_table(arena, larger.slot_count * sizeof *larger.slots)))
        return false;
    for (const struct pair_slot *old = table->slots; old && old < table->slots + table->slot_count;
         old++)
        if (old->value)
            *pair_table_slot(&larger, old->first, old->second) = *old;
    arena_retire_table(table->slots, table->slot_count * sizeof *table->slots);
    *table = larger;
    return true;
}

bool pair_table_add(struct pair_table *table, struct pair_slot entry, struct arena *arena)
{
    if (2 * table->slots_used >= table->slot_count && !grow(table, arena))
        return false;
    *pair_table_slot(table, entry.first, entry.second) = entry;
    table->slots_used++;
    return true;
}
