// For a wrapper that is called millions of times a second: recognises a stack that it has seen by
// the words that its walk depended on, which takes a fraction of the time of a walk.
// Signal-safe. Only the thread itself uses its repeats, and never from a sample handler.
#pragma once

#include "hpcrun/callpath/interface/call_path.h"

enum { REPEAT_BUCKETS = 512 };

// Starts zeroed.
struct repeats {
    struct repeat *buckets[REPEAT_BUCKETS], *spare;
    uint64_t unload_count;
    uint32_t count, refusals, pause;
};

// What was added for this very stack and `key`, or NULL. It works outside hpcrun too. `here` must
// come from a function that keeps a frame pointer, since that register is compared.
void *repeats_find(struct repeats *repeats, const struct registers *here, uint64_t key);

// Inside hpcrun, right after call_path_from gave `path` for `here`. It may decline.
void repeats_add(struct repeats *repeats, struct thread *thread, const struct registers *here,
                 uint64_t key, struct call_path path, void *value);

// Needed when another thread, with another stack, takes them over.
void repeats_clear(struct repeats *repeats);
