// A thread's Python frames, each with the native frame that is running it.
// Signal-safe.
#pragma once

#include "hpcrun/callpath/python/places.h"

// Of a deeper stack these innermost frames are kept, on a partial path.
enum { PYTHON_FRAMES_MAX = 1 << 16 };

struct python_frame {
    struct place place;
    uint32_t host; // a frame of the walk, or their count if the walk did not get that far
};

// Starts zeroed.
struct python_stack {
    struct interpreter *interpreter; // that was last seen on it
    uintptr_t thread_state;          // that was last in use; it may have been freed since
    uintptr_t gil;                   // of that state, while `count` is not 0
    struct python_frame *frames;     // the innermost first
    uint32_t count, capacity;
    uint32_t unshown; // of those, while a path is being inserted
    struct place_cache places;
};

// After a walk, for the calling thread and `stack->interpreter`. Leaves no frames if there are
// none, or if the interpreter was interrupted with its list of them broken.
void python_stack_read(struct python_stack *stack, struct unwinder *unwinder, bool is_whole);

static inline bool is_evaluator(const struct interpreter *interpreter, const struct site *site)
{
    return site->address - interpreter->evaluator.low < interpreter->evaluator.size ||
           (interpreter->cold_evaluator && site_function(site) == interpreter->cold_evaluator);
}
