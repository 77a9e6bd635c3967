// Follows a stack from its innermost frame outwards.
// Signal-safe.
#pragma once

#include "hpcrun/unwind/unwinder.h"
#include "libcommon/recording/outcomes.h"

struct walk_result {
    // Of the frames' addresses. The innermost frame adds only its function, so all samples in one
    // call of a function have the same hash.
    struct wide_hash hash;
    bool partial;
    uint8_t reason; // enum partial_reason
};

// Fills `unwinder->frames`, with one frame at least. `context` has the other registers of `start`,
// or is NULL.
struct walk_result walk_stack(struct unwinder *unwinder, const struct registers *start,
                              const ucontext_t *context);
