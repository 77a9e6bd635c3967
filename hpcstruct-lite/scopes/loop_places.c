#include "hpcstruct-lite/scopes/loop_places.h"

#define NO_ORIGIN UINT32_MAX

// A loop stands in an inlined function only if this share of its bytes comes from there.
enum { MIN_PERCENT_INSIDE = 75 };

struct tally {
    uint64_t bytes, bytes_inside;
    bool plausible; // the position so far lies in the function that holds the loop
};

struct placer {
    struct unit *unit;
    const struct loop_forest *forest;
    struct loop_place *places;
    struct tally *tallies;
    struct position function;
};

static void widen(struct placer *placer, uint32_t loop, uint32_t origin)
{
    uint32_t *outer = &placer->places[loop].origin;
    if (*outer == NO_ORIGIN)
        *outer = origin;
    while (!unit_is_within(placer->unit, origin, *outer))
        *outer = unit_origin(placer->unit, *outer)->parent;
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
static GArray *find_controls(struct unit *unit, const struct graph *graph,
                             const struct loop_forest *forest, const GArray *pieces)
{
    GArray *controls = g_array_new(FALSE, FALSE, sizeof(struct piece));
    g_autofree bool *controlled = g_new0(bool, forest->count);
    for (uint32_t block = 0; block < graph->block_count; block++) {
        uint32_t loop = forest->innermost[block];
        const struct instruction *last = graph_last(graph, block);
        if (loop == NO_LOOP || last->flow != FLOW_BRANCH ||
            (!repeats_or_leaves(graph, forest, loop, code_holding(&graph->code, last->target)) &&
             !repeats_or_leaves(graph, forest, loop, graph->first_instruction[block + 1])))
            continue;
        struct piece control = {last->elf_addr, unit_locate(unit, last->elf_addr), loop};
        if (control.location.position.line) {
            g_array_append_val(controls, control);
            controlled[loop] = true;
        }
    }
    for (guint i = 0; i < pieces->len; i++) {
        const struct piece *piece = &g_array_index(pieces, struct piece, i);
        if (piece->loop != NO_LOOP && !controlled[piece->loop])
            g_array_append_vals(controls, piece, 1);
    }
    return controls;
}

// Moves one level out each loop that is mostly made of code from outside its origin.
static bool lift_once(struct placer *placer, const GArray *pieces)
{
    const struct loop_forest *forest = placer->forest;
    memset(placer->tallies, 0, forest->count * sizeof *placer->tallies);
    for (guint i = 0; i < pieces->len; i++) {
        const struct piece *piece = &g_array_index(pieces, struct piece, i);
        uint64_t size = piece->location.end - piece->start;
        for (uint32_t loop = piece->loop; loop != NO_LOOP; loop = forest->loops[loop].parent) {
            placer->tallies[loop].bytes += size;
            if (unit_is_within(placer->unit, piece->location.origin, placer->places[loop].origin))
                placer->tallies[loop].bytes_inside += size;
        }
    }
    bool lifted = false;
    for (uint32_t loop = 0; loop < forest->count; loop++) {
        const struct tally *tally = &placer->tallies[loop];
        uint32_t *origin = &placer->places[loop].origin;
        if (tally->bytes_inside * 100 < tally->bytes * MIN_PERCENT_INSIDE) {
            *origin = unit_origin(placer->unit, *origin)->parent;
            lifted = true;
        }
    }
    return lifted;
}

// The first line wins: the head of a `for` or `while` comes before any `break` in its body.
static void offer_position(struct placer *placer, const struct piece *control)
{
    struct loop_place *place = &placer->places[control->loop];
    struct position position = control->location.position;
    for (uint32_t origin = control->location.origin; origin != place->origin;
         origin = unit_origin(placer->unit, origin)->parent)
        position = unit_call_site(placer->unit, origin);
    if (!position.file || !position.line)
        return;
    struct position host =
        place->origin ? unit_callee(placer->unit, place->origin)->position : placer->function;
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

struct loop_place *loop_places_find(struct unit *unit, const struct graph *graph,
                                    const struct loop_forest *forest, const GArray *pieces,
                                    struct position function)
{
    struct loop_place *places = g_new0(struct loop_place, forest->count);
    if (forest->count == 0 || unit->rows->len == 0)
        return places;
    g_autofree struct tally *tallies = g_new(struct tally, forest->count);
    struct placer placer = {unit, forest, places, tallies, function};
    g_autoptr(GArray) controls = find_controls(unit, graph, forest, pieces);
    for (uint32_t loop = 0; loop < forest->count; loop++)
        places[loop].origin = NO_ORIGIN;
    for (guint i = 0; i < controls->len; i++) {
        const struct piece *control = &g_array_index(controls, struct piece, i);
        widen(&placer, control->loop, control->location.origin);
    }
    for (uint32_t loop = 0; loop < forest->count; loop++)
        if (places[loop].origin == NO_ORIGIN)
            places[loop].origin = 0;
    while (lift_once(&placer, pieces))
        ;
    for (uint32_t loop = 0; loop < forest->count; loop++)
        if (forest->loops[loop].parent != NO_LOOP)
            widen(&placer, forest->loops[loop].parent, places[loop].origin);
    for (guint i = 0; i < controls->len; i++)
        offer_position(&placer, &g_array_index(controls, struct piece, i));
    return places;
}
