// The loops of one function, with what each instruction does. Blocks are decoded when first used.
#pragma once

#include "hpcstruct-lite/flow/loops.h"
#include "libcommon/binary/code/effect.h"

struct nest {
    const struct bounds *bounds;
    const struct graph *graph;
    const struct loop_forest *forest;
    const struct semantics *semantics;
    struct effect **effects;            // by block
    uint32_t *first_block, *next_block; // by loop and by block: lists of each loop's own blocks
    uint32_t *own_bytes, *instructions; // by loop; the second with its inner loops
    bool *has_inner;                    // by loop
    uint32_t *position;                 // by node, for dry runs; 0 between them
    bool has_frame_pointer;
};

#define NO_BLOCK UINT32_MAX
#define FOR_OWN_BLOCKS(block, nest, loop)                                                          \
    for (uint32_t block = (nest)->first_block[loop]; (block) != NO_BLOCK;                          \
         (block) = (nest)->next_block[block])

void nest_init(struct nest *nest, const struct bounds *bounds, const struct graph *graph,
               const struct loop_forest *forest);
void nest_release(struct nest *nest);

// One for each of the block's instructions.
const struct effect *nest_effects(const struct nest *nest, uint32_t block);
// The link name of what an instruction calls, or NULL.
const char *nest_callee(const struct nest *nest, const struct instruction *call);

static inline uint32_t nest_block_length(const struct nest *nest, uint32_t block)
{
    return nest->graph->first_instruction[block + 1] - nest->graph->first_instruction[block];
}

static inline bool nest_is_on_stack(const struct nest *nest, const struct memory_operand *memory)
{
    return memory->index == NO_REGISTER &&
           (memory->base == nest->semantics->stack_pointer ||
            (nest->has_frame_pointer && memory->base == nest->semantics->frame_pointer));
}

static inline bool uses_vector_register(const struct effect *effect)
{
    return operand_is_vector(effect->destination) ||
           (effect->source_count && operand_is_vector(effect->sources[0]));
}
