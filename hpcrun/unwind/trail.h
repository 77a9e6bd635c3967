// The words of the stack that a walk depended on. While they are unchanged, a walk from the same
// registers finds the same frames, and comparing them is many times faster than walking.
// Signal-safe.
#pragma once

#include "hpcrun/unwind/unwinder.h"

enum { TRAIL_SERIES_MAX = 64 };

// Words at even distances, as a recursion leaves them: one return address over and over, or frame
// pointers that each lie as far from their slot.
struct word_series {
    uintptr_t first_slot, first_value;
    uint32_t stride, count;
    bool is_frame_pointer;
    bool is_unloadable; // the return address is in a module that has to be confirmed
};

struct trail {
    uint32_t count;
    bool has_repeats; // some series is longer than one word
    struct word_series series[TRAIL_SERIES_MAX];
};

// Of the last walk, up to its last frame's registers. False if its frames are not all plain and on
// the thread's stack, or are too irregular. With `is_for_path` the walk was whole, and the trail
// need only vouch for its call path.
bool trail_record(struct trail *trail, struct unwinder *unwinder, bool is_for_path);

// The two halves of trail_is_unchanged. The first is all of it for a trail without repeats.
static inline bool trail_starts_are_unchanged(const struct trail *trail)
{
    for (const struct word_series *series = trail->series, *end = series + trail->count;
         series < end; series++)
        if (load_word(series->first_slot) != series->first_value)
            return false;
    return true;
}
bool trail_repeats_are_unchanged(const struct trail *trail);

// For a caller that knows that no module has been unloaded.
static inline bool trail_is_unchanged(const struct trail *trail)
{
    return trail_starts_are_unchanged(trail) &&
           (!trail->has_repeats || trail_repeats_are_unchanged(trail));
}

// A module that has gone shows in `unwinder->epoch_changes`, not in the result.
bool trail_is_intact(const struct trail *trail, struct unwinder *unwinder);
