// The control-flow graph of one function, its cold parts included.
#pragma once

#include "libcommon/binary/bounds/bounds.h"
#include "libcommon/binary/code/code.h"

// The first nodes are the basic blocks, in address order. Each further node stands for a jump
// table, so that many jumps with many cases take few edges.
struct graph {
    struct code code;
    uint32_t *block_of;          // by instruction
    uint32_t *first_instruction; // by block, with one more entry at the end
    uint32_t *first_successor;   // by node, likewise
    uint32_t *successors;
    uint32_t block_count, node_count, entry;
};

// `known_returns` is for no_return_by_code.
void graph_build(struct graph *graph, const struct bounds *bounds, const struct function *function,
                 _Atomic uint8_t *known_returns);
void graph_release(struct graph *graph);

static inline const struct instruction *graph_first(const struct graph *graph, uint32_t block)
{
    return &graph->code.items[graph->first_instruction[block]];
}

static inline const struct instruction *graph_last(const struct graph *graph, uint32_t block)
{
    return &graph->code.items[graph->first_instruction[block + 1] - 1];
}
