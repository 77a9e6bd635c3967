// Follows a stack from its innermost frame outwards.
// Signal-safe.
#pragma once

#include "hpcrun/unwind/unwinder.h"
#include "hpcrun/unwind/wide_hash.h"
#include "libcommon/recording/layout/outcomes.h"

struct walk_result {
    // Of the frames' addresses. The innermost frame adds only its function, so all samples in one
    // call of a function have the same hash.
    struct wide_hash hash;
    bool partial, has_generated_code;
    uint8_t reason; // enum partial_reason
};

// As walk_stack, but ends with the first frame whose stack pointer is at least `stop->sp`, and then
// sets `*stop` to its registers, with `pc` at its site. `stop` may be NULL.
struct walk_result walk_stack_until(struct unwinder *unwinder, const struct registers *start,
                                    const ucontext_t *context, struct registers *stop);

// Fills `unwinder->frames`, with one frame at least. `context` has the other registers of `start`,
// or is NULL.
static inline struct walk_result
walk_stack(struct unwinder *unwinder, const struct registers *start, const ucontext_t *context)
{
    return walk_stack_until(unwinder, start, context, NULL);
}
