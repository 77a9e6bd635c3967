#include "hpcstruct-lite/scopes/function_scopes.h"

#include "hpcstruct-lite/scopes/declaration.h"
#include "hpcstruct-lite/scopes/loop_places.h"

// A function or a loop, and the inlined call that it stands in.
struct holder {
    uint32_t scope, origin;
};

struct weaver {
    struct fragment *fragment;
    struct unit *unit;
    struct holder function, *loops;
    uint64_t *loop_addrs; // by loop, the address of its scope
};

static uint32_t add_scope(struct weaver *weaver, enum scope_kind kind, uint32_t parent,
                          struct position position, struct scope rest)
{
    rest.kind = kind;
    rest.parent = parent;
    rest.line = position.line;
    rest.file = position.file ? position.file : weaver->unit->naming.findings->no_file;
    return fragment_add_scope(weaver->fragment, &rest);
}

// The scope for code of `origin` inside `holder`. Code that the compiler moved into a loop from
// further out stays in the loop, since that is where its time is spent.
static uint32_t scope_of(struct weaver *weaver, struct holder holder, uint32_t origin)
{
    struct unit *unit = weaver->unit;
    if (unit_is_within(unit, holder.origin, origin))
        return holder.scope;
    struct origin *call = unit_origin(unit, origin);
    if (call->scope == 0 || call->holder != holder.scope) {
        uint32_t site = add_scope(weaver, SCOPE_LINE, scope_of(weaver, holder, call->parent),
                                  unit_call_site(unit, origin), (struct scope){0});
        const struct declaration *callee = unit_callee(unit, origin);
        call->scope = add_scope(weaver, SCOPE_INLINED, site, callee->position,
                                (struct scope){.name = callee->name});
        call->holder = holder.scope;
    }
    return call->scope;
}

static struct holder holder_of(const struct weaver *weaver, uint32_t loop)
{
    return loop == NO_LOOP ? weaver->function : weaver->loops[loop];
}

// A compiler can make two nested cycles of one loop statement, as it does for `continue`. Two
// statements on one line are further apart than the parts of one condition.
static bool is_same_statement(const struct loop_place *inner, const struct loop_place *outer)
{
    enum { LOOP_HEAD_COLUMNS = 16 };
    return loop_places_are_comparable(inner, outer) &&
           inner->position.line == outer->position.line &&
           inner->position.column < outer->position.column + LOOP_HEAD_COLUMNS;
}

static void add_loops(struct weaver *weaver, const struct graph *graph,
                      const struct loop_forest *forest, const struct loop_place *places)
{
    for (uint32_t i = forest->count; i--;) {
        const struct loop *loop = &forest->loops[i];
        struct holder outer = holder_of(weaver, loop->parent);
        if (loop->parent != NO_LOOP && is_same_statement(&places[i], &places[loop->parent])) {
            weaver->loops[i] = outer;
            weaver->loop_addrs[i] = weaver->loop_addrs[loop->parent];
            continue;
        }
        weaver->loop_addrs[i] = graph_first(graph, loop->header)->elf_addr;
        uint32_t scope =
            add_scope(weaver, SCOPE_LOOP, scope_of(weaver, outer, places[i].origin),
                      places[i].position, (struct scope){.elf_addr = weaver->loop_addrs[i]});
        weaver->loops[i] = (struct holder){scope, places[i].origin};
    }
}

// Without lines there is nothing to tell apart in a run of blocks of one loop.
static bool runs_on(const struct unit *unit, const struct graph *graph,
                    const struct loop_forest *forest, uint32_t block)
{
    return unit->rows->len == 0 && block + 1 < graph->block_count &&
           forest->innermost[block + 1] == forest->innermost[block] &&
           graph_first(graph, block + 1)->elf_addr == instruction_end(graph_last(graph, block));
}

static GArray *cut_pieces(struct unit *unit, const struct graph *graph,
                          const struct loop_forest *forest)
{
    GArray *pieces = g_array_sized_new(FALSE, FALSE, sizeof(struct piece), graph->block_count * 2);
    for (uint32_t block = 0; block < graph->block_count; block++) {
        struct piece piece = {.start = graph_first(graph, block)->elf_addr,
                              .loop = forest->innermost[block]};
        while (runs_on(unit, graph, forest, block))
            block++;
        for (uint64_t end = instruction_end(graph_last(graph, block)); piece.start < end;
             piece.start = piece.location.end) {
            piece.location = unit_locate(unit, piece.start);
            piece.location.end = MIN(piece.location.end, end);
            g_array_append_val(pieces, piece);
        }
    }
    return pieces;
}

void function_scopes_add(struct fragment *fragment, struct unit *unit, const struct bounds *bounds,
                         const struct function *function, _Atomic uint8_t *known_returns,
                         struct loop_collector *collector)
{
    AUTO(graph_release) struct graph graph;
    graph_build(&graph, bounds, function, known_returns);
    AUTO(loops_release) struct loop_forest forest;
    loops_find(&forest, &graph);
    g_autoptr(GArray) pieces = cut_pieces(unit, &graph, &forest);
    struct declaration declaration = declaration_of_function(unit, bounds, function);
    struct body body = {bounds, &graph, &forest, unit, pieces, declaration.position};
    g_autofree struct loop_place *places = loop_places_find(&body);

    g_autofree struct holder *loops = g_new0(struct holder, forest.count);
    g_autofree uint64_t *loop_addrs = g_new(uint64_t, forest.count);
    struct weaver weaver = {fragment, unit, .loops = loops, .loop_addrs = loop_addrs};
    struct scope top = {.name = declaration.name, .elf_addr = function->start};
    const char *symbol = declaration_symbol(unit, bounds, function);
    if (function->source == FROM_SYMBOL && strcmp(symbol, top.name) != 0)
        top.link_name = findings_intern(unit->naming.findings, symbol);
    weaver.function.scope = add_scope(&weaver, SCOPE_FUNCTION, NO_SCOPE, declaration.position, top);
    add_loops(&weaver, &graph, &forest, places);
    if (collector)
        loop_collector_add(collector, &body, function->start, loop_addrs);
    for (guint i = 0; i < pieces->len; i++) {
        const struct piece *piece = &g_array_index(pieces, struct piece, i);
        uint32_t parent =
            scope_of(&weaver, holder_of(&weaver, piece->loop), piece->location.origin);
        uint32_t line =
            add_scope(&weaver, SCOPE_LINE, parent, piece->location.position, (struct scope){0});
        fragment_add_range(fragment, piece->start, piece->location.end, line);
    }
}

void function_scopes_add_stray(struct fragment *fragment, struct findings *findings,
                               uint64_t elf_addr)
{
    struct scope function = {.kind = SCOPE_FUNCTION,
                             .parent = NO_SCOPE,
                             .file = findings->no_file,
                             .name = declaration_unknown_name(findings, elf_addr),
                             .elf_addr = elf_addr};
    struct scope line = {.kind = SCOPE_LINE,
                         .parent = fragment_add_scope(fragment, &function),
                         .file = findings->no_file};
    fragment_add_range(fragment, elf_addr, elf_addr + 1, fragment_add_scope(fragment, &line));
}
