#include "hpcstruct-lite/scopes/loop_places.h"

#include "hpcstruct-lite/scopes/lost_lines.h"

#define NO_ORIGIN UINT32_MAX

// A loop stands in an inlined function only if this share of its bytes comes from there.
enum { MIN_PERCENT_INSIDE = 75 };

struct tally {
    uint64_t bytes, bytes_inside;
    bool plausible; // the position so far lies in the function that holds the loop
};

struct placer {
    const struct body *body;
    struct loop_place *places;
    struct tally *tallies;
};

static void widen(struct placer *placer, uint32_t loop, uint32_t origin)
{
    uint32_t *outer = &placer->places[loop].origin;
    if (*outer == NO_ORIGIN)
        *outer = origin;
    while (!unit_is_within(placer->body->unit, origin, *outer))
        *outer = unit_origin(placer->body->unit, *outer)->parent;
}

static bool repeats_or_leaves(const struct graph *graph, const struct loop_forest *forest,
                              uint32_t loop, uint32_t instruction)
{
    if (instruction >= graph->code.count)
        return true;
    uint32_t block = graph->block_of[instruction];
    return block == forest->loops[loop].header || !loop_holds(forest, loop, block);
}

// The branches that decide whether a loop goes on: those are what its statement compiles to.
// A loop that has none gets all its code instead.
static GArray *find_controls(const struct body *body)
{
    const struct graph *graph = body->graph;
    const struct loop_forest *forest = body->forest;
    GArray *controls = g_array_new(FALSE, FALSE, sizeof(struct piece));
    g_autofree bool *controlled = g_new0(bool, forest->count);
    for (uint32_t block = 0; block < graph->block_count; block++) {
        uint32_t loop = forest->innermost[block];
        const struct instruction *last = graph_last(graph, block);
        if (loop == NO_LOOP || last->flow != FLOW_BRANCH ||
            (!repeats_or_leaves(graph, forest, loop, code_holding(&graph->code, last->target)) &&
             !repeats_or_leaves(graph, forest, loop, graph->first_instruction[block + 1])))
            continue;
        struct piece control = {last->elf_addr, unit_locate(body->unit, last->elf_addr), loop};
        if (control.location.position.line) {
            g_array_append_val(controls, control);
            controlled[loop] = true;
        }
    }
    for (guint i = 0; i < body->pieces->len; i++) {
        const struct piece *piece = &g_array_index(body->pieces, struct piece, i);
        if (piece->loop != NO_LOOP && !controlled[piece->loop])
            g_array_append_vals(controls, piece, 1);
    }
    return controls;
}

// Moves one level out each loop that is mostly made of code from outside its origin.
static bool lift_once(struct placer *placer)
{
    const struct loop_forest *forest = placer->body->forest;
    memset(placer->tallies, 0, forest->count * sizeof *placer->tallies);
    for (guint i = 0; i < placer->body->pieces->len; i++) {
        const struct piece *piece = &g_array_index(placer->body->pieces, struct piece, i);
        uint64_t size = piece->location.end - piece->start;
        for (uint32_t loop = piece->loop; loop != NO_LOOP; loop = forest->loops[loop].parent) {
            placer->tallies[loop].bytes += size;
            if (unit_is_within(placer->body->unit, piece->location.origin,
                               placer->places[loop].origin))
                placer->tallies[loop].bytes_inside += size;
        }
    }
    bool lifted = false;
    for (uint32_t loop = 0; loop < forest->count; loop++) {
        const struct tally *tally = &placer->tallies[loop];
        uint32_t *origin = &placer->places[loop].origin;
        if (tally->bytes_inside * 100 < tally->bytes * MIN_PERCENT_INSIDE) {
            *origin = unit_origin(placer->body->unit, *origin)->parent;
            lifted = true;
        }
    }
    return lifted;
}

// The first line wins: the head of a `for` or `while` comes before any `break` in its body.
static void offer_position(struct placer *placer, const struct piece *control)
{
    struct loop_place *place = &placer->places[control->loop];
    struct position position =
        unit_position_in(placer->body->unit, &control->location, place->origin);
    if (!position.file || !position.line)
        return;
    struct position host = body_host(placer->body, place->origin);
    bool plausible = position.file == host.file && position.line >= host.line;
    bool *best_is_plausible = &placer->tallies[control->loop].plausible;
    bool is_earlier = position.line != place->position.line
                          ? position.line < place->position.line
                          : position.column < place->position.column;
    if (!place->position.file || (plausible == *best_is_plausible ? is_earlier : plausible)) {
        place->position = position;
        *best_is_plausible = plausible;
    }
}

struct loop_place *loop_places_find(const struct body *body)
{
    const struct loop_forest *forest = body->forest;
    struct loop_place *places = g_new0(struct loop_place, forest->count);
    if (forest->count == 0 || body->unit->rows->len == 0)
        return places;
    g_autofree struct tally *tallies = g_new(struct tally, forest->count);
    struct placer placer = {body, places, tallies};
    g_autoptr(GArray) controls = find_controls(body);
    for (uint32_t loop = 0; loop < forest->count; loop++)
        places[loop].origin = NO_ORIGIN;
    for (guint i = 0; i < controls->len; i++) {
        const struct piece *control = &g_array_index(controls, struct piece, i);
        widen(&placer, control->loop, control->location.origin);
    }
    for (uint32_t loop = 0; loop < forest->count; loop++)
        if (places[loop].origin == NO_ORIGIN)
            places[loop].origin = 0;
    while (lift_once(&placer))
        ;
    for (uint32_t loop = 0; loop < forest->count; loop++)
        if (forest->loops[loop].parent != NO_LOOP)
            widen(&placer, forest->loops[loop].parent, places[loop].origin);
    for (guint i = 0; i < controls->len; i++)
        offer_position(&placer, &g_array_index(controls, struct piece, i));
    lost_lines_recover(body, places);
    return places;
}
