// A thread's state for walking its stack.
// Signal-safe.
#pragma once

#include "hpcrun/loader/modules.h"
#include "hpcrun/unwind/site_cache.h"
#include "hpcrun/unwind/stack_memory.h"

// Deeper stacks are recorded as partial.
enum { MAX_FRAMES = 1 << 22 };

struct frame {
    uintptr_t address; // of its site
    uintptr_t sp;
};

struct unwinder {
    struct site_cache sites;
    struct stack_memory memory;
    struct modules modules;
    struct frame *frames; // of the last walk, the innermost first
    uint32_t frame_count, frame_capacity;
    struct thread *thread;
    uint64_t epoch_changes; // that the cache has followed
};

// `unwinder` starts zeroed. False without memory.
bool unwinder_init(struct unwinder *unwinder, struct thread *thread);

// False at MAX_FRAMES, or without memory.
bool unwinder_grow_frames(struct unwinder *unwinder);

// As modules_find; it also empties the cache when the epoch changes.
const struct mapping *unwinder_mapping(struct unwinder *unwinder, uintptr_t address);

// As site_describe, through the cache. Generated code is looked at anew each time.
void unwinder_site(struct unwinder *unwinder, const struct position *position, struct site *site);

// The site of a frame of the last walk.
static inline struct site unwinder_frame_site(struct unwinder *unwinder, uint32_t number)
{
    const struct frame *frame = &unwinder->frames[number];
    struct site site = *site_cache_find(&unwinder->sites, frame->address);
    if (!site.address) // generated, or forgotten during the walk
        unwinder_site(unwinder,
                      &(struct position){{frame->address + !!number, frame->sp, 0}, !number},
                      &site);
    return site;
}
