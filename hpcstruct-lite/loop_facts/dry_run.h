// Runs a few iterations of a loop on made-up values, to see how its addresses move and what one
// iteration hands to the next (random interpretation, after Gulwani and Necula).
//
// Registers and memory start as random numbers, on which sums and products are computed exactly.
// Where paths join with different values, the result is a new random number. So an address that
// moves by the same small amount each time has a constant stride, one that moves by the same huge
// amount has a stride that is set at run time, and any other depends on data.
#pragma once

#include "hpcstruct-lite/loop_facts/nest.h"

struct access {
    const struct effect *effect;
    uint32_t instruction;
    uint64_t address; // in one of the iterations
    int64_t step;     // to the next
    bool is_regular;  // every step was the same
};

struct dry_run {
    GArray *accesses;      // of struct access, in an order that depends only on the watched loop
    bool reduces, recurs;  // floating-point values pass from one iteration to the next
    bool carries_register; // any general register does
};

// Runs `loop`, and lists the accesses of `watched`, which is that loop or one inside it that then
// runs only its first iteration.
void dry_run(struct dry_run *run, const struct nest *nest, uint32_t loop, uint32_t watched);
void dry_run_release(struct dry_run *run);

static inline bool distance_is_constant(int64_t distance)
{
    return distance > INT32_MIN && distance < INT32_MAX;
}
