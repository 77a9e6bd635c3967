// The loop nest of a control-flow graph, in nearly linear time (Havlak's forest, with Ramalingam's
// handling of irreducible edges). All back edges to one header make one loop, and a region with
// several entries is a loop at the entry that is met first.
#pragma once

#include "hpcstruct-lite/flow/graph.h"

#define NO_LOOP UINT32_MAX

enum { MAX_LOOP_DEPTH = 64 }; // deeper loops count as part of the one at this depth

struct loop {
    uint32_t header;     // a block
    uint32_t parent;     // a higher index, or NO_LOOP
    bool is_irreducible; // it can be entered past its header
};

struct loop_forest {
    struct loop *loops;
    uint32_t *innermost; // by node
    uint32_t count;
};

void loops_find(struct loop_forest *forest, const struct graph *graph);
void loops_release(struct loop_forest *forest);

static inline bool loop_holds(const struct loop_forest *forest, uint32_t loop, uint32_t node)
{
    uint32_t inner = forest->innermost[node];
    while (inner < loop)
        inner = forest->loops[inner].parent;
    return inner == loop;
}
