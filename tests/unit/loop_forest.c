// Checks the loop forest of random graphs against its definition.
#include "hpcstruct-lite/flow/loops.h"
#include "tests/unit/unit.h"

enum { NODES = 24, OUT_DEGREE = 2, GRAPHS = 2000 };

// The nodes that `from` reaches in one step or more without leaving `allowed`, as bits.
static uint32_t reach(const struct graph *graph, uint32_t from, uint32_t allowed)
{
    uint32_t reached = 0, pending = 1U << from;
    while (pending) {
        uint32_t node = __builtin_ctz(pending);
        pending &= pending - 1;
        for (uint32_t i = graph->first_successor[node]; i < graph->first_successor[node + 1]; i++) {
            uint32_t bit = 1U << graph->successors[i] & allowed & ~reached;
            reached |= bit;
            pending |= bit;
        }
    }
    return reached;
}

static uint32_t members(const struct loop_forest *forest, uint32_t loop)
{
    uint32_t set = 0;
    for (uint32_t node = 0; node < NODES; node++)
        set |= (uint32_t)loop_holds(forest, loop, node) << node;
    return set;
}

// The loops directly inside `parent` are the cycles that remain in it without its header.
static void check_level(const struct graph *graph, const struct loop_forest *forest,
                        uint32_t parent)
{
    uint32_t inside = members(forest, parent);
    if (parent != NO_LOOP)
        inside &= ~(1U << forest->loops[parent].header);
    for (uint32_t node = 0; node < NODES; node++) {
        if (!(inside >> node & 1))
            continue;
        uint32_t component = 0, forward = reach(graph, node, inside);
        for (uint32_t other = 0; other < NODES; other++)
            if ((forward >> other & 1) && (reach(graph, other, inside) >> node & 1))
                component |= 1U << other;
        uint32_t loop = forest->innermost[node];
        while (loop != parent && forest->loops[loop].parent != parent)
            loop = forest->loops[loop].parent;
        assert_int_equal(loop == parent ? 0 : members(forest, loop), component);
    }
}

TEST(loops_are_the_nested_cycles_of_any_graph)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < GRAPHS; round++) {
        uint32_t first[NODES + 1] = {0}, successors[NODES * OUT_DEGREE], count = 0;
        for (uint32_t node = 0; node < NODES; first[++node] = count)
            for (int i = g_rand_int_range(random, round % 2, OUT_DEGREE + 1); i > 0; i--)
                successors[count++] = g_rand_int_range(random, 0, NODES);
        struct graph graph = {.first_successor = first,
                              .successors = successors,
                              .block_count = NODES,
                              .node_count = NODES};
        AUTO(loops_release) struct loop_forest forest;
        loops_find(&forest, &graph);
        check_level(&graph, &forest, NO_LOOP);
        for (uint32_t loop = 0; loop < forest.count; loop++)
            check_level(&graph, &forest, loop);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(loops_are_the_nested_cycles_of_any_graph)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
