#include "hpcstruct-lite/loop_facts/nest.h"

#include "libcommon/binary/bounds/imports.h"

enum { PROLOGUE_LENGTH = 8 };

static void explain(const struct nest *nest, const struct instruction *instruction,
                    struct effect *effect)
{
    const uint8_t *bytes = binary_cursor_at(nest->bounds->binary, instruction->elf_addr).bytes;
    nest->semantics->explain(bytes, instruction, effect);
}

static bool sets_frame_pointer(const struct nest *nest)
{
    const struct instruction *first = graph_first(nest->graph, nest->graph->entry);
    for (uint32_t i = 0; i < MIN(nest_block_length(nest, nest->graph->entry), PROLOGUE_LENGTH);
         i++) {
        if (first[i].role == ROLE_OPENS_FRAME)
            continue;
        struct effect effect;
        explain(nest, &first[i], &effect);
        if (effect.destination == nest->semantics->frame_pointer)
            return effect.source_count == 1 && effect.sources[0] == nest->semantics->stack_pointer;
    }
    return false;
}

void nest_init(struct nest *nest, const struct bounds *bounds, const struct graph *graph,
               const struct loop_forest *forest)
{
    *nest = (struct nest){.bounds = bounds,
                          .graph = graph,
                          .forest = forest,
                          .semantics = semantics_of(bounds->binary->machine),
                          .effects = g_new0(struct effect *, graph->block_count),
                          .first_block = g_new(uint32_t, forest->count),
                          .next_block = g_new(uint32_t, graph->block_count),
                          .own_bytes = g_new0(uint32_t, forest->count),
                          .instructions = g_new0(uint32_t, forest->count),
                          .has_inner = g_new0(bool, forest->count),
                          .position = g_new0(uint32_t, graph->node_count)};
    for (uint32_t loop = 0; loop < forest->count; loop++)
        nest->first_block[loop] = NO_BLOCK;
    for (uint32_t block = graph->block_count; block--;) {
        uint32_t loop = forest->innermost[block];
        if (loop == NO_LOOP)
            continue;
        nest->next_block[block] = nest->first_block[loop];
        nest->first_block[loop] = block;
        nest->own_bytes[loop] +=
            instruction_end(graph_last(graph, block)) - graph_first(graph, block)->elf_addr;
        nest->instructions[loop] += nest_block_length(nest, block);
    }
    for (uint32_t loop = 0; loop < forest->count; loop++) {
        uint32_t parent = forest->loops[loop].parent;
        if (parent != NO_LOOP) {
            nest->instructions[parent] += nest->instructions[loop];
            nest->has_inner[parent] = true;
        }
    }
    nest->has_frame_pointer = sets_frame_pointer(nest);
}

void nest_release(struct nest *nest)
{
    for (uint32_t block = 0; block < nest->graph->block_count; block++)
        g_free(nest->effects[block]);
    g_free(nest->effects);
    g_free(nest->first_block);
    g_free(nest->next_block);
    g_free(nest->own_bytes);
    g_free(nest->instructions);
    g_free(nest->has_inner);
    g_free(nest->position);
}

const struct effect *nest_effects(const struct nest *nest, uint32_t block)
{
    if (!nest->effects[block]) {
        nest->effects[block] = g_new(struct effect, nest_block_length(nest, block));
        for (uint32_t i = 0; i < nest_block_length(nest, block); i++)
            explain(nest, graph_first(nest->graph, block) + i, &nest->effects[block][i]);
    }
    return nest->effects[block];
}

const char *nest_callee(const struct nest *nest, const struct instruction *call)
{
    return instruction_is_call(call) ? imports_callee(nest->bounds, call) : NULL;
}
