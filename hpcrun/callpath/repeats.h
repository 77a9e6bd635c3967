// For a wrapper that is called millions of times a second: recognises a stack that it has seen by
// the words that its walk depended on, which takes a fraction of the time of a walk.
// Signal-safe. Only the thread itself uses its repeats, and never from a sample handler.
#pragma once

#include "hpcrun/callpath/interface/call_path.h"
#include "hpcrun/loader/image.h"
#include "hpcrun/unwind/trail.h"

enum { REPEAT_BUCKETS = 512 };

struct repeat {
    struct repeat *next;
    uintptr_t sp, fp;
    uint64_t key;
    void *value;
    struct trail trail;
};

// Starts zeroed.
struct repeats {
    struct repeat *buckets[REPEAT_BUCKETS], *spare;
    uint64_t unload_count;
    uint32_t count, refusals, pause;
};

static inline struct repeat **repeats_bucket(struct repeats *repeats, uintptr_t sp, uint64_t key)
{
    return &repeats->buckets[hash_mix(key, sp) % REPEAT_BUCKETS];
}

static inline bool repeat_starts_at(const struct repeat *repeat, const struct registers *here,
                                    uint64_t key)
{
    return repeat->key == key && repeat->sp == here->sp && repeat->fp == here->fp;
}

// What was added for this very stack and `key`, or NULL. It works outside hpcrun too. `here` must
// come from a function that keeps a frame pointer, since that register is compared. The result
// stays readable, but once it is forgotten its value is NULL, or it stands for another stack.
static inline const struct repeat *repeats_find(struct repeats *repeats,
                                                const struct registers *here, uint64_t key)
{
    if (repeats->unload_count != images_unload_count())
        return NULL;
    for (struct repeat *known = *repeats_bucket(repeats, here->sp, key); known; known = known->next)
        if (repeat_starts_at(known, here, key) && trail_is_unchanged(&known->trail))
            return known;
    return NULL;
}

// Inside hpcrun, right after call_path_from gave `path` for `here`. It may decline.
void repeats_add(struct repeats *repeats, struct thread *thread, const struct registers *here,
                 uint64_t key, struct call_path path, void *value);

// Needed when another thread, with another stack, takes them over.
void repeats_clear(struct repeats *repeats);
