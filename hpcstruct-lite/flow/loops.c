#include "hpcstruct-lite/flow/loops.h"

#define NONE UINT32_MAX

// Each edge is on one list at a time, which runs through `next`.
struct link {
    uint32_t from, to, next;
};

struct node {
    uint32_t order; // in which the search first met it, or NONE
    uint32_t next_successor;
    uint32_t back_edges; // to this node
    uint32_t deferred;   // the other edges whose ends have this as nearest common ancestor
    uint32_t incoming;   // those of them that can matter by now, to this node or its loop
    uint32_t leader;     // for union-find: towards the header of the outermost loop found so far
    uint32_t headed;     // the loop that it is the header of, or NO_LOOP
};

struct search {
    const struct graph *graph;
    struct node *nodes;
    struct link *links;
    uint32_t *by_order, *stack;
    uint32_t visited, depth;
};

static void push_edge(struct search *search, uint32_t *list, uint32_t edge)
{
    search->links[edge].next = *list;
    *list = edge;
}

static void enter(struct search *search, uint32_t node)
{
    search->nodes[node].order = search->visited;
    search->by_order[search->visited++] = node;
    search->stack[search->depth++] = node;
}

// The deepest node on the stack that was met no later than `node`, or NONE.
static uint32_t ancestor_on_stack(const struct search *search, uint32_t node)
{
    uint32_t order = search->nodes[node].order;
    const uint32_t *low = search->stack;
    // The steps do not depend on the order, so the processor has nothing to guess.
    for (uint32_t count = search->depth; count > 1; count -= count / 2)
        low += search->nodes[low[count / 2]].order <= order ? count / 2 : 0;
    return search->nodes[*low].order <= order ? *low : NONE;
}

static void search_from(struct search *search, uint32_t root)
{
    if (search->nodes[root].order != NONE)
        return;
    for (enter(search, root); search->depth;) {
        uint32_t from = search->stack[search->depth - 1];
        uint32_t edge = search->nodes[from].next_successor++;
        if (edge == search->graph->first_successor[from + 1]) {
            search->depth--;
            continue;
        }
        uint32_t to = search->graph->successors[edge];
        search->links[edge] = (struct link){from, to, NONE};
        bool is_new = search->nodes[to].order == NONE;
        uint32_t ancestor = is_new ? from : ancestor_on_stack(search, to);
        if (ancestor == to)
            push_edge(search, &search->nodes[to].back_edges, edge);
        else if (ancestor != NONE)
            push_edge(search, &search->nodes[ancestor].deferred, edge);
        if (is_new)
            enter(search, to);
    }
}

static uint32_t leader_of(struct node *nodes, uint32_t node)
{
    while (nodes[node].leader != node)
        node = nodes[node].leader = nodes[nodes[node].leader].leader;
    return node;
}

// Adds to the loop of `header` the sources of a list of edges, and stacks those that are new.
static void absorb(struct search *search, struct loop_forest *forest, uint32_t header,
                   uint32_t list)
{
    struct node *nodes = search->nodes;
    for (uint32_t edge = list; edge != NONE; edge = search->links[edge].next) {
        uint32_t member = leader_of(nodes, search->links[edge].from);
        if (member == header)
            continue;
        nodes[member].leader = header;
        if (nodes[member].headed == NO_LOOP)
            forest->innermost[member] = nodes[header].headed;
        else
            forest->loops[nodes[member].headed].parent = nodes[header].headed;
        search->stack[search->depth++] = member;
    }
}

static void collect_loop(struct search *search, struct loop_forest *forest, uint32_t header)
{
    struct node *nodes = search->nodes;
    for (uint32_t edge = nodes[header].deferred, next; edge != NONE; edge = next) {
        next = search->links[edge].next;
        uint32_t to = search->links[edge].to, leader = leader_of(nodes, to);
        if (leader != to)
            forest->loops[nodes[leader].headed].is_irreducible = true;
        push_edge(search, &nodes[leader].incoming, edge);
    }
    if (nodes[header].back_edges == NONE)
        return;
    // A jump table has no address, so the block that jumps back to it stands for it.
    bool is_block = header < search->graph->block_count;
    forest->loops[forest->count] = (struct loop){
        is_block ? header : search->links[nodes[header].back_edges].from, NO_LOOP, false};
    forest->innermost[header] = nodes[header].headed = forest->count++;
    absorb(search, forest, header, nodes[header].back_edges);
    while (search->depth)
        absorb(search, forest, header, nodes[search->stack[--search->depth]].incoming);
}

static void limit_depth(struct loop_forest *forest, uint32_t node_count)
{
    if (forest->count <= MAX_LOOP_DEPTH)
        return;
    g_autofree uint32_t *depths = g_new(uint32_t, forest->count);
    g_autofree uint32_t *renumbered = g_new(uint32_t, forest->count);
    uint32_t kept = 0;
    for (uint32_t i = forest->count; i--;) {
        uint32_t parent = forest->loops[i].parent;
        depths[i] = parent == NO_LOOP ? 1 : depths[parent] + 1;
        kept += depths[i] <= MAX_LOOP_DEPTH;
    }
    struct loop *loops = g_new(struct loop, kept + 1);
    for (uint32_t i = forest->count, next = kept; i--;) {
        struct loop loop = forest->loops[i];
        if (loop.parent != NO_LOOP)
            loop.parent = renumbered[loop.parent];
        renumbered[i] = depths[i] <= MAX_LOOP_DEPTH ? --next : loop.parent;
        if (depths[i] <= MAX_LOOP_DEPTH)
            loops[next] = loop;
    }
    for (uint32_t node = 0; node < node_count; node++)
        if (forest->innermost[node] != NO_LOOP)
            forest->innermost[node] = renumbered[forest->innermost[node]];
    g_free(forest->loops);
    forest->loops = loops;
    forest->count = kept;
}

void loops_find(struct loop_forest *forest, const struct graph *graph)
{
    uint32_t count = graph->node_count;
    *forest = (struct loop_forest){g_new(struct loop, count), g_new(uint32_t, count), 0};
    if (count == 0)
        return;
    g_autofree struct node *nodes = g_new(struct node, count);
    g_autofree struct link *links = g_new0(struct link, graph->first_successor[count]);
    g_autofree uint32_t *by_order = g_new(uint32_t, count), *stack = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        nodes[i] = (struct node){NONE, graph->first_successor[i], NONE, NONE, NONE, i, NO_LOOP};
        forest->innermost[i] = NO_LOOP;
    }
    struct search search = {graph, nodes, links, by_order, stack, 0, 0};
    search_from(&search, graph->entry);
    for (uint32_t block = 0; block < graph->block_count; block++)
        search_from(&search, block);
    while (search.visited)
        collect_loop(&search, forest, by_order[--search.visited]);
    limit_depth(forest, count);
}

void loops_release(struct loop_forest *forest)
{
    g_free(forest->loops);
    g_free(forest->innermost);
}
