#include "libcommon/analysis/compare/shared_tree.h"

#include "libcommon/analysis/compare/compare.h"
#include "libcommon/analysis/compare/line_match.h"

enum { MAX_LOOP_NEST = 64 }; // the innermost are kept

struct builder {
    struct shared_tree *tree;
    const struct match *match;
    const struct costs *const *runs;
    struct line_match *moves;
    enum path_detail detail;
    // For NEW_LOOPS: the new run's calls by their caller's node and label, and the first of each.
    struct key_table calls;
    GArray *call_nodes;
};

// The context of a line that says which loops it lies in.
struct witness {
    unsigned column;
    uint32_t context;
};

static bool is_shared(const struct builder *builder, unsigned column, uint32_t c)
{
    const struct costs *run = builder->runs[column];
    const struct db_context *context = &run->contexts[c];
    uint32_t number = builder->match->numbers[column][context->function->index];
    if (number == NO_MATCH || run->hidden[c] || run->columns[0].inclusive[c] == 0)
        return false;
    if (context->frame == c)
        return true;
    bool is_known = context->file && context->line
                        ? !builder->match->lacks_lines[number]
                        : context->kind == CONTEXT_LOOP && builder->match->is_same_build;
    return builder->detail != FRAMES_ONLY && is_known;
}

static struct key node_key(struct builder *builder, uint32_t parent, unsigned column, uint32_t c)
{
    struct db_context context = costs_context(builder->runs[column], c);
    if (builder->match->numbers[column][context.function->index] == NO_MATCH)
        context = builder->runs[column]->contexts[c];
    uint32_t number = builder->match->numbers[column][context.function->index];
    struct key label = {.parent = number};
    if (context.frame != c) {
        if (column == COLUMN_BASE)
            context = line_match_move(builder->moves, context);
        label = context.file && context.line
                    ? (struct key){number, context.line, (uintptr_t)context.file}
                    : (struct key){number, 0, context.elf_addr};
    }
    return (struct key){parent, context_is_frame(&context) ? CONTEXT_CALL : context.kind,
                        key_table_add(&builder->tree->labels, label)};
}

// A call of the base whose line the new run does not call from is still the same call.
static uint32_t add_call(struct builder *builder, unsigned column, struct key key)
{
    struct key_table *nodes = &builder->tree->nodes;
    struct key call = key;
    if (nodes->keys[key.parent].group == CONTEXT_LINE)
        call.parent = nodes->keys[key.parent].parent;
    uint32_t first = key_table_find(&builder->calls, call);
    if (column == COLUMN_BASE && first != NO_KEY && key_table_find(nodes, key) == NO_KEY)
        return g_array_index(builder->call_nodes, uint32_t, first);
    uint32_t node = key_table_add(nodes, key);
    if (column == COLUMN_NEW && first == NO_KEY) {
        key_table_add(&builder->calls, call);
        g_array_append_val(builder->call_nodes, node);
    }
    return node;
}

// Under NEW_LOOPS it leaves the loops out.
static void add_run(struct builder *builder, unsigned column)
{
    const struct costs *run = builder->runs[column];
    struct shared_tree *tree = builder->tree;
    uint32_t *nodes = tree->by_context[column] = g_new(uint32_t, run->context_count);
    nodes[ROOT_CONTEXT] = key_table_add(&tree->nodes, node_key(builder, 0, column, ROOT_CONTEXT));
    bool is_loose = builder->detail == NEW_LOOPS;
    for (uint32_t c = 1; c < run->context_count; c++) {
        const struct db_context *context = &run->contexts[c];
        nodes[c] = nodes[context->parent];
        if (!is_shared(builder, column, c) || (is_loose && context->kind == CONTEXT_LOOP))
            continue;
        struct key key = node_key(builder, nodes[c], column, c);
        nodes[c] = is_loose && context_is_frame(context) ? add_call(builder, column, key)
                                                         : key_table_add(&tree->nodes, key);
    }
}

// By node: of a line, its costliest context in the new run, or else in the base.
static struct witness *find_witnesses(const struct builder *builder)
{
    struct witness *witnesses = g_new0(struct witness, builder->tree->nodes.count);
    for (unsigned column = 0; column < 2; column++) {
        const struct costs *run = builder->runs[column];
        const double *inclusive = run->columns[0].inclusive;
        for (uint32_t c = 1; c < run->context_count; c++) {
            struct witness *best = &witnesses[builder->tree->by_context[column][c]];
            if (run->contexts[c].kind == CONTEXT_LINE && is_shared(builder, column, c) &&
                (!best->context ||
                 (best->column == column && inclusive[c] > inclusive[best->context])))
                *best = (struct witness){column, c};
        }
    }
    return witnesses;
}

// Returns the innermost loop's node, or `parent` if there is no loop.
static uint32_t add_loops(struct builder *builder, uint32_t parent, struct witness witness)
{
    const struct db_context *contexts = builder->runs[witness.column]->contexts;
    uint32_t nest[MAX_LOOP_NEST], depth = 0;
    for (uint32_t c = contexts[witness.context].parent;
         contexts[c].kind == CONTEXT_LOOP && depth < MAX_LOOP_NEST; c = contexts[c].parent)
        nest[depth++] = c;
    while (depth-- > 0) {
        if (is_shared(builder, witness.column, nest[depth]))
            parent = key_table_add(&builder->tree->nodes,
                                   node_key(builder, parent, witness.column, nest[depth]));
    }
    return parent;
}

static void put_lines_into_loops(struct builder *builder)
{
    struct shared_tree *tree = builder->tree;
    g_autofree struct witness *witnesses = find_witnesses(builder);
    AUTO(key_table_clear) struct key_table bare = tree->nodes;
    tree->nodes = (struct key_table){0};
    g_autofree uint32_t *moved = g_new0(uint32_t, bare.count);
    for (uint32_t node = 0; node < bare.count; node++) {
        struct key key = bare.keys[node];
        key.parent = add_loops(builder, moved[key.parent], witnesses[node]);
        moved[node] = key_table_add(&tree->nodes, key);
    }
    for (unsigned column = 0; column < 2; column++) {
        for (uint32_t c = 0; c < builder->runs[column]->context_count; c++)
            tree->by_context[column][c] = moved[tree->by_context[column][c]];
    }
}

void shared_tree_build(struct shared_tree *tree, const struct match *match,
                       const struct costs *const runs[2], enum path_detail detail)
{
    OWNED(line_match) moves = line_match_new(match, runs[COLUMN_NEW]->db, runs[COLUMN_BASE]->db);
    g_autoptr(GArray) call_nodes = g_array_new(false, false, sizeof(uint32_t));
    struct builder builder = {tree, match, runs, moves, detail, .call_nodes = call_nodes};
    add_run(&builder, COLUMN_NEW);
    add_run(&builder, COLUMN_BASE);
    key_table_clear(&builder.calls);
    if (detail == NEW_LOOPS)
        put_lines_into_loops(&builder);
}

void shared_tree_clear(struct shared_tree *tree)
{
    key_table_clear(&tree->nodes);
    key_table_clear(&tree->labels);
    g_free(tree->by_context[COLUMN_NEW]);
    g_free(tree->by_context[COLUMN_BASE]);
}
