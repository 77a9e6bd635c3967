#include "hpcstruct-lite/loop_facts/collector.h"

#include "hpcstruct-lite/loop_facts/accesses.h"
#include "hpcstruct-lite/loop_facts/build_flags.h"
#include "libcommon/binary/address_search.h"
#include "libcommon/formats/structure/loop_facts.h"

struct found_piece {
    struct code_piece piece;
    const char *callee;
};

struct found_loop {
    struct stored_loop loop;
    uint64_t start; // tells apart those that share an address
    const char *callee;
    GArray *pieces;
};

struct loop_collector {
    const struct binary *binary;
    const GArray *sampled;
    GArray *loops;
    GStringChunk *names;
    GMutex lock;
};

static void found_loop_clear(void *pointer)
{
    g_array_unref(((struct found_loop *)pointer)->pieces);
}

struct loop_collector *loop_collector_new(const struct binary *binary, const GArray *sampled)
{
    struct loop_collector *collector = g_new(struct loop_collector, 1);
    *collector = (struct loop_collector){binary, sampled,
                                         g_array_new(FALSE, FALSE, sizeof(struct found_loop)),
                                         .names = g_string_chunk_new(4096)};
    g_array_set_clear_func(collector->loops, found_loop_clear);
    g_mutex_init(&collector->lock);
    return collector;
}

void loop_collector_free(struct loop_collector *collector)
{
    if (!collector)
        return;
    g_array_unref(collector->loops);
    g_string_chunk_free(collector->names);
    g_mutex_clear(&collector->lock);
    g_free(collector);
}

static void count_arithmetic(const struct nest *nest, const struct effect *effect,
                             struct loop_facts *facts)
{
    bool had_arithmetic = facts->vector + facts->vector_integer;
    facts->scalar += effect->arithmetic == ARITHMETIC_SCALAR;
    facts->vector += effect->arithmetic == ARITHMETIC_VECTOR;
    facts->vector_integer += effect->arithmetic == ARITHMETIC_VECTOR_INTEGER;
    if (effect->arithmetic == ARITHMETIC_SCALAR && nest->semantics == &semantics_x86_64 &&
        !uses_vector_register(effect))
        facts->flags |= LOOP_USES_X87;
    // A constant has no base register.
    bool moves = effect->vector_bits && !effect->arithmetic &&
                 !nest_is_on_stack(nest, &effect->memory) &&
                 (effect->memory.base != NO_REGISTER || !nest->semantics->knows_addresses);
    facts->vector_moves += moves;
    if (effect->arithmetic >= ARITHMETIC_VECTOR)
        facts->vector_bits = MAX(had_arithmetic ? facts->vector_bits : 0, effect->vector_bits);
    else if (moves && !had_arithmetic)
        facts->vector_bits = MAX(facts->vector_bits, effect->vector_bits);
    if (effect->vector_bits && !effect->is_baseline)
        facts->flags &= ~LOOP_IS_BASELINE;
}

// A vector version of a function, as libmvec has them, is named after the registers that it takes.
static struct effect effect_of_call(const char *callee)
{
    struct effect effect = effect_none();
    const char *isa = callee && g_str_has_prefix(callee, "_ZGV") ? callee + strlen("_ZGV") : "";
    effect.vector_bits = *isa == 'b' || *isa == 'n'   ? 128
                         : *isa == 'c' || *isa == 'd' ? 256
                         : *isa == 'e'                ? 512
                         : *isa == 's'                ? SCALABLE_BITS
                                                      : 0;
    effect.arithmetic = effect.vector_bits ? ARITHMETIC_VECTOR : ARITHMETIC_NONE;
    return effect;
}

static void count_block(const struct nest *nest, uint32_t block, struct loop_facts *facts)
{
    const struct instruction *instruction = graph_first(nest->graph, block);
    const struct effect *effect = nest_effects(nest, block);
    for (; instruction <= graph_last(nest->graph, block); instruction++, effect++) {
        facts->instructions += instruction->role != ROLE_PADDING;
        facts->branches +=
            instruction->flow == FLOW_BRANCH || instruction->flow == FLOW_INDIRECT_JUMP;
        facts->calls += instruction_is_call(instruction);
        facts->divisions += effect->divides;
        facts->square_roots += effect->takes_root;
        facts->gathers += effect->gathers;
        if (effect->memory.is_read && effect->destination == NO_REGISTER && !effect->vector_bits &&
            !nest->semantics->knows_addresses)
            facts->flags |= LOOP_LOADS_INTEGERS;
        count_arithmetic(nest, effect, facts);
        if (instruction_is_call(instruction)) {
            struct effect call = effect_of_call(nest_callee(nest, instruction));
            count_arithmetic(nest, &call, facts);
        }
    }
}

static void cut_block(const struct nest *nest, const struct body *body, uint32_t block,
                      const uint8_t *strides, struct found_loop *found)
{
    const struct graph *graph = nest->graph;
    const struct piece *pieces = (const struct piece *)body->pieces->data;
    const struct piece *line =
        ADDRESS_FLOOR(pieces, body->pieces->len, graph_first(graph, block)->elf_addr);
    struct found_piece next = {.piece.elf_addr = graph_first(graph, block)->elf_addr};
    for (uint32_t i = graph->first_instruction[block]; i < graph->first_instruction[block + 1];
         i++) {
        const struct instruction *instruction = &graph->code.items[i];
        uint64_t end = instruction_end(instruction);
        next.callee = nest_callee(nest, instruction);
        next.piece.stride = strides[i];
        next.piece.size = end - next.piece.elf_addr;
        found->callee = found->callee ?: next.callee;
        bool ends_line = end >= line->location.end;
        while (end >= line->location.end && line + 1 < pieces + body->pieces->len)
            line++;
        if (ends_line || next.callee || strides[i] || instruction == graph_last(graph, block)) {
            g_array_append_val(found->pieces, next);
            next.piece.elf_addr = end;
        }
    }
}

static void keep(struct loop_collector *collector, struct found_loop *found)
{
    HOLD(&collector->lock);
    found->callee = g_string_chunk_insert_const(collector->names, found->callee ?: "");
    for (guint i = 0; i < found->pieces->len; i++) {
        const char **callee = &g_array_index(found->pieces, struct found_piece, i).callee;
        *callee = *callee ? g_string_chunk_insert_const(collector->names, *callee) : NULL;
    }
    g_array_append_vals(collector->loops, found, 1);
}

static struct found_loop found_loop_new(uint64_t elf_addr, uint64_t start, uint32_t flags)
{
    return (struct found_loop){{.elf_addr = elf_addr, .facts.flags = flags | LOOP_IS_BASELINE},
                               start,
                               .pieces = g_array_new(FALSE, FALSE, sizeof(struct found_piece))};
}

static void examine_loop(const struct nest *nest, const struct body *body, uint32_t loop,
                         struct build_flags stated, uint8_t *strides, struct found_loop *found)
{
    struct loop_facts *facts = &found->loop.facts;
    if (nest->own_bytes[loop] > MAX_LOOP_BYTES) {
        facts->flags |= LOOP_IS_TOO_LARGE;
        return;
    }
    facts->flags |= build_flags_of_loop(nest, loop, stated);
    facts->flags |= nest->has_inner[loop] ? LOOP_HAS_INNER : 0;
    FOR_OWN_BLOCKS(block, nest, loop) count_block(nest, block, facts);
    accesses_examine(nest, loop, facts, strides);
    if (stated.is_optimised)
        facts->flags &= ~LOOP_IS_UNOPTIMISED;
    FOR_OWN_BLOCKS(block, nest, loop) cut_block(nest, body, block, strides, found);
}

static GArray *find_sampled_blocks(const GArray *sampled, const struct graph *graph)
{
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const uint64_t *addrs = (const uint64_t *)sampled->data;
    size_t next = 0;
    for (uint32_t block = 0; block < graph->block_count && next < sampled->len; block++) {
        uint64_t start = graph_first(graph, block)->elf_addr;
        if (addrs[next] < start)
            next = ADDRESS_RANK(addrs, sampled->len, start - 1);
        if (next < sampled->len && addrs[next] < instruction_end(graph_last(graph, block)))
            g_array_append_val(blocks, block);
    }
    return blocks;
}

void loop_collector_add(struct loop_collector *collector, const struct body *body,
                        uint64_t function, const uint64_t *elf_addrs)
{
    g_autoptr(GArray) blocks = find_sampled_blocks(collector->sampled, body->graph);
    if (blocks->len == 0)
        return;
    AUTO(nest_release) struct nest nest;
    nest_init(&nest, body->bounds, body->graph, body->forest);
    struct build_flags stated = build_flags_parse(body->unit->producer);
    // An attribute or a pragma may have optimised it after all.
    if (!nest.has_frame_pointer && nest.semantics->knows_addresses)
        stated.flags &= ~LOOP_IS_UNOPTIMISED;
    g_autofree bool *is_done = g_new0(bool, body->forest->count);
    g_autofree uint8_t *strides = g_new0(uint8_t, body->graph->code.count);
    struct found_loop rest = found_loop_new(function, function, stated.flags | LOOP_IS_FUNCTION);
    for (guint i = 0; i < blocks->len; i++) {
        uint32_t block = g_array_index(blocks, uint32_t, i), loop = body->forest->innermost[block];
        if (loop == NO_LOOP) {
            count_block(&nest, block, &rest.loop.facts);
        } else if (!is_done[loop]) {
            is_done[loop] = true;
            struct found_loop found = found_loop_new(
                elf_addrs[loop], graph_first(body->graph, block)->elf_addr, stated.flags);
            examine_loop(&nest, body, loop, stated, strides, &found);
            keep(collector, &found);
        }
    }
    if (rest.loop.facts.instructions)
        keep(collector, &rest);
    else
        found_loop_clear(&rest);
}

bool loop_collector_is_empty(const struct loop_collector *collector)
{
    return collector->loops->len == 0;
}

static int compare_loops(const void *left, const void *right)
{
    const struct found_loop *a = left, *b = right;
    return address_compare(a, b)
               ?: (int)(a->loop.facts.flags & LOOP_IS_FUNCTION) -
                          (int)(b->loop.facts.flags & LOOP_IS_FUNCTION)
                      ?: address_compare(&a->start, &b->start);
}

void loop_collector_write(struct loop_collector *collector, FILE *stream)
{
    const struct binary *binary = collector->binary;
    OWNED(loop_writer) writer = loop_writer_new();
    g_autofree char *build = loop_facts_build_name(&binary->identity);
    uint32_t module = loop_writer_text(writer, build);
    g_array_sort(collector->loops, compare_loops);
    for (guint i = 0; i < collector->loops->len; i++) {
        struct found_loop *found = &g_array_index(collector->loops, struct found_loop, i);
        found->loop.module = module;
        found->loop.machine = binary->machine;
        found->loop.callee = loop_writer_text(writer, found->callee);
        loop_writer_add_loop(writer, found->loop);
        for (guint k = 0; k < found->pieces->len; k++) {
            struct found_piece *piece = &g_array_index(found->pieces, struct found_piece, k);
            piece->piece.callee = loop_writer_text(writer, piece->callee);
            loop_writer_add_piece(writer, piece->piece,
                                  binary_cursor_at(binary, piece->piece.elf_addr).bytes);
        }
    }
    loop_writer_write(writer, stream);
}
