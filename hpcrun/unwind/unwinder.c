// Signal-safe.
#include "hpcrun/unwind/unwinder.h"

#include "libcommon/primitives/signal_safe.h"

enum { FIRST_FRAMES = 64, GROWTH = 2 };

bool unwinder_init(struct unwinder *unwinder, struct thread *thread)
{
    unwinder->thread = thread;
    stack_memory_init(&unwinder->memory, thread);
    return site_cache_init(&unwinder->sites) && unwinder_grow_frames(unwinder);
}

bool unwinder_grow_frames(struct unwinder *unwinder)
{
    size_t old = unwinder->frame_capacity, capacity = old ? old * GROWTH : FIRST_FRAMES;
    if (capacity > MAX_FRAMES)
        return false;
    struct frame *frames =
        arena_allocate_table(&unwinder->thread->arena, capacity * sizeof *frames);
    if (!frames)
        return false;
    if (old)
        memcpy(frames, unwinder->frames, old * sizeof *frames);
    arena_retire_table(unwinder->frames, old * sizeof *frames);
    unwinder->frames = frames;
    unwinder->frame_capacity = capacity;
    return true;
}

const struct mapping *unwinder_mapping(struct unwinder *unwinder, uintptr_t address)
{
    const struct mapping *mapping = modules_find(&unwinder->modules, unwinder->thread, address);
    if (unwinder->epoch_changes != unwinder->modules.epoch_changes) {
        unwinder->epoch_changes = unwinder->modules.epoch_changes;
        site_cache_clear(&unwinder->sites);
    }
    return mapping;
}

struct description {
    const struct position *position;
    const struct mapping *mapping;
    struct site *site;
};

static void describe(void *argument)
{
    struct description *new = argument;
    site_describe(new->position, new->mapping, new->site);
}

void unwinder_site(struct unwinder *unwinder, const struct position *position, struct site *site)
{
    uintptr_t address = position_address(position);
    *site = *site_cache_find(&unwinder->sites, address);
    if (site->address && !site->is_unloadable)
        return;
    const struct mapping *mapping = unwinder_mapping(unwinder, address);
    site_cache_catch_up(&unwinder->sites);
    *site = *site_cache_find(&unwinder->sites, address);
    if (site->address)
        return;
    struct description new = {position, mapping, site};
    thread_run_on_own_stack(unwinder->thread, describe, &new);
    if (!site->is_generated)
        site_cache_add(&unwinder->sites, site);
}
