// Signal-safe.
#include "hpcrun/callpath/repeats.h"

#include "hpcrun/state/thread.h"

#include "libcommon/primitives/signal_safe.h"

enum {
    REPEATS_MAX = 1024,
    CHAIN_MAX = 32,
    // After so many stacks had no room, the program has probably moved on to other code.
    REFUSALS_MAX = 1 << 16,
    // A stack that leaves no trail costs a search each time, so the next few are not tried.
    PAUSE = 16,
};

void repeats_clear(struct repeats *repeats)
{
    for (size_t i = 0; i < REPEAT_BUCKETS; i++) {
        for (struct repeat *known; (known = repeats->buckets[i]); repeats->spare = known) {
            repeats->buckets[i] = known->next;
            known->next = repeats->spare;
            known->value = NULL;
        }
    }
    repeats->count = repeats->refusals = 0;
    repeats->unload_count = images_unload_count();
}

static bool has_room(const struct repeats *repeats, const struct repeat *chain)
{
    unsigned length = 0;
    for (; chain; chain = chain->next)
        length++;
    return length < CHAIN_MAX && repeats->count < REPEATS_MAX;
}

void repeats_add(struct repeats *repeats, struct thread *thread, const struct registers *here,
                 uint64_t key, struct call_path path, void *value)
{
    if (!path.is_repeatable || (repeats->pause && repeats->pause--))
        return;
    if (repeats->unload_count != images_unload_count() || repeats->refusals == REFUSALS_MAX)
        repeats_clear(repeats);
    struct repeat **bucket = repeats_bucket(repeats, here->sp, key);
    if (!has_room(repeats, *bucket)) {
        repeats->refusals++;
        return;
    }
    if (!repeats->spare)
        repeats->spare = arena_allocate(&thread->arena, sizeof *repeats->spare);
    struct repeat *added = repeats->spare;
    if (!added || !trail_record(&added->trail, thread->unwinder, true)) {
        repeats->pause = PAUSE;
        return;
    }
    repeats->spare = added->next;
    added->next = *bucket;
    added->sp = here->sp;
    added->fp = here->fp;
    added->key = key;
    added->value = value;
    *bucket = added;
    repeats->count++;
}
