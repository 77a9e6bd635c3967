#include "hpcstruct-lite/flow/graph.h"

#include "hpcstruct-lite/flow/landing_pads.h"
#include "libcommon/binary/address_search.h"
#include "libcommon/binary/bounds/no_return.h"
#include "libcommon/binary/code/jump_tables.h"

// What is known of an instruction before the blocks are.
enum mark {
    LEADS = 1,    // it starts a block
    ENTERED = 2,  // a transfer within the function goes there
    STOPS = 4,    // the instruction after it does not run next
    RESOLVED = 8, // it is an indirect jump with a known table
};

struct edge {
    uint32_t from, to;
};

struct builder {
    struct graph *graph;
    const struct code *code;
    uint8_t *marks;
    struct edge *edges; // between instructions at first, then between nodes
    size_t edge_count, edge_capacity;
};

static void add_edge(struct builder *builder, uint32_t from, uint32_t to)
{
    if (builder->edge_count == builder->edge_capacity) {
        builder->edge_capacity = MAX(64, builder->edge_capacity * 2);
        builder->edges = g_renew(struct edge, builder->edges, builder->edge_capacity);
    }
    builder->edges[builder->edge_count++] = (struct edge){from, to};
}

// A jump over a lock prefix lands inside an instruction, and is as good as one to its start.
static void add_transfer(struct builder *builder, uint32_t from, uint64_t target)
{
    uint32_t to = code_holding(builder->code, target);
    if (to == NO_INSTRUCTION)
        return;
    builder->marks[to] |= LEADS | ENTERED;
    add_edge(builder, from, to);
}

static void decode_parts(struct code *code, const struct bounds *bounds,
                         const struct function *function, GArray *call_sites)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(struct function));
    for (uint32_t i = function->owner; i != NO_FUNCTION; i = bounds->functions[i].next_part)
        g_array_append_val(parts, bounds->functions[i]);
    g_array_sort(parts, address_compare);
    for (guint i = 0; i < parts->len; i++) {
        const struct function *part = &g_array_index(parts, struct function, i);
        code_append(code, part->start, part->end);
        landing_pads_read(bounds->binary, part, call_sites);
    }
}

static void mark_transfers(struct builder *builder, const GArray *call_sites)
{
    const struct code *code = builder->code;
    for (uint32_t i = 0; i < code->count; i++) {
        const struct instruction *instruction = &code->items[i];
        if (!instruction_continues(instruction) || i + 1 == code->count ||
            instruction_end(instruction) != instruction[1].elf_addr)
            builder->marks[i] |= STOPS;
        if ((builder->marks[i] & STOPS) || instruction->flow == FLOW_BRANCH)
            builder->marks[i + 1] |= LEADS;
        if (instruction_is_branch(instruction))
            add_transfer(builder, i, instruction->target);
        if (!instruction_is_call(instruction))
            continue;
        const struct call_site *site = ADDRESS_FLOOR((const struct call_site *)call_sites->data,
                                                     call_sites->len, instruction->elf_addr);
        if (site && instruction->elf_addr < site->end)
            add_transfer(builder, i, site->pad);
    }
}

// Code after a call that nothing else leads to proves that the call returns, which spares most
// callees from being read.
static void mark_final_calls(struct builder *builder, const struct bounds *bounds,
                             _Atomic uint8_t *known_returns)
{
    const struct instruction *items = builder->code->items;
    for (uint32_t i = 0; i + 1 < builder->code->count; i++) {
        if (instruction_is_call(&items[i]) &&
            ((builder->marks[i + 1] & ENTERED) || items[i + 1].role == ROLE_PADDING) &&
            no_return_by_code(bounds, &items[i], known_returns)) {
            builder->marks[i] |= STOPS;
            builder->marks[i + 1] |= LEADS;
        }
    }
}

static void number_blocks(struct builder *builder)
{
    struct graph *graph = builder->graph;
    uint32_t count = graph->code.count;
    graph->block_of = g_new(uint32_t, count);
    graph->first_instruction = g_new(uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || (builder->marks[i] & LEADS))
            graph->first_instruction[graph->block_count++] = i;
        graph->block_of[i] = graph->block_count - 1;
    }
    graph->first_instruction[graph->block_count] = count;
    for (size_t i = 0; i < builder->edge_count; i++) {
        struct edge *edge = &builder->edges[i];
        *edge = (struct edge){graph->block_of[edge->from], graph->block_of[edge->to]};
    }
}

static bool is_padding(const struct graph *graph, uint32_t block)
{
    for (const struct instruction *at = graph_first(graph, block); at <= graph_last(graph, block);
         at++)
        if (at->role != ROLE_PADDING)
            return false;
    return true;
}

// An indirect jump without a known table may lead to any block that nothing else leads to. Where
// there is no such block, it is a tail call. All such jumps share the last node.
static void link_blocks(struct builder *builder)
{
    const struct graph *graph = builder->graph;
    uint32_t hub = graph->node_count - 1;
    bool fallen_into = false;
    for (uint32_t block = 0; block < graph->block_count; block++) {
        uint32_t first = graph->first_instruction[block];
        uint32_t last = graph->first_instruction[block + 1] - 1;
        bool reached = fallen_into || (builder->marks[first] & ENTERED);
        if (!reached && is_padding(graph, block))
            continue;
        if (!reached)
            add_edge(builder, hub, block);
        const struct instruction *end = &graph->code.items[last];
        if (end->flow == FLOW_INDIRECT_JUMP && !end->target && !(builder->marks[last] & RESOLVED))
            add_edge(builder, block, hub);
        fallen_into = !(builder->marks[last] & STOPS);
        if (fallen_into)
            add_edge(builder, block, block + 1);
    }
}

static void mark_tables(struct builder *builder, const struct jump_tables *tables)
{
    for (guint i = 0; i < tables->jumps->len; i++)
        builder->marks[g_array_index(tables->jumps, struct table_jump, i).instruction] |= RESOLVED;
    for (guint i = 0; i < tables->cases->len; i++)
        builder->marks[g_array_index(tables->cases, struct table_case, i).instruction] |=
            LEADS | ENTERED;
}

static void link_tables(struct builder *builder, const struct jump_tables *tables)
{
    const struct graph *graph = builder->graph;
    for (guint i = 0; i < tables->jumps->len; i++) {
        struct table_jump jump = g_array_index(tables->jumps, struct table_jump, i);
        add_edge(builder, graph->block_of[jump.instruction], graph->block_count + jump.table);
    }
    for (guint i = 0; i < tables->cases->len; i++) {
        struct table_case target = g_array_index(tables->cases, struct table_case, i);
        add_edge(builder, graph->block_count + target.table, graph->block_of[target.instruction]);
    }
}

static void index_edges(struct builder *builder)
{
    struct graph *graph = builder->graph;
    graph->first_successor = g_new0(uint32_t, graph->node_count + 1);
    graph->successors = g_new(uint32_t, builder->edge_count);
    for (size_t i = 0; i < builder->edge_count; i++)
        graph->first_successor[builder->edges[i].from]++;
    for (uint32_t node = 0; node < graph->node_count; node++)
        graph->first_successor[node + 1] += graph->first_successor[node];
    for (size_t i = 0; i < builder->edge_count; i++)
        graph->successors[--graph->first_successor[builder->edges[i].from]] = builder->edges[i].to;
}

void graph_build(struct graph *graph, const struct bounds *bounds, const struct function *function,
                 _Atomic uint8_t *known_returns)
{
    *graph = (struct graph){.code.binary = bounds->binary};
    g_autoptr(GArray) call_sites = g_array_new(FALSE, FALSE, sizeof(struct call_site));
    decode_parts(&graph->code, bounds, function, call_sites);
    uint32_t entry = code_holding(&graph->code, function->start);
    if (entry == NO_INSTRUCTION)
        return;
    AUTO(jump_tables_release) struct jump_tables tables;
    jump_tables_find(&tables, &graph->code);

    g_autofree uint8_t *marks = g_new0(uint8_t, graph->code.count + 1);
    struct builder builder = {.graph = graph, .code = &graph->code, .marks = marks};
    marks[entry] = LEADS | ENTERED;
    mark_transfers(&builder, call_sites);
    mark_tables(&builder, &tables);
    mark_final_calls(&builder, bounds, known_returns);
    number_blocks(&builder);
    graph->entry = graph->block_of[entry];
    graph->node_count = graph->block_count + tables.count + 1;
    link_blocks(&builder);
    link_tables(&builder, &tables);
    index_edges(&builder);
    g_free(builder.edges);
}

void graph_release(struct graph *graph)
{
    code_release(&graph->code);
    g_free(graph->block_of);
    g_free(graph->first_instruction);
    g_free(graph->first_successor);
    g_free(graph->successors);
}
