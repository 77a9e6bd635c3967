#include "hpcstruct-lite/scopes/lost_lines.h"

#include "hpcstruct-lite/common/outline.h"
#include "libcommon/binary/bounds/imports.h"

enum { SETUP_REACH = 4096, EPILOGUE_PIECES = 32 }; // in pieces

// The lines in a loop, as seen from the function that it stands in.
struct extent {
    uint32_t first, last; // 0 if there are none
    uint32_t first_inner; // the first line that a loop directly inside it is placed at, or 0
    guint last_piece;
};

static uint32_t lower(uint32_t line, uint32_t other)
{
    return line && line < other ? line : other;
}

// The line of a piece as seen from where a loop stands, or 0.
static uint32_t line_beside(const struct body *body, const struct loop_place *place, guint piece)
{
    const struct location *location = &g_array_index(body->pieces, struct piece, piece).location;
    if (!unit_is_within(body->unit, location->origin, place->origin))
        return 0;
    struct position position = unit_position_in(body->unit, location, place->origin);
    return position.file == place->position.file ? position.line : 0;
}

// A loop begins below this line.
static uint32_t line_above(const struct body *body, const struct loop_place *places, uint32_t loop)
{
    uint32_t parent = body->forest->loops[loop].parent;
    if (parent != NO_LOOP && loop_places_are_comparable(&places[loop], &places[parent]) &&
        places[parent].position.line < places[loop].position.line)
        return places[parent].position.line;
    return body_host(body, places[loop].origin).line;
}

static void measure(const struct body *body, const struct loop_place *places,
                    struct extent *extents)
{
    const struct loop *loops = body->forest->loops;
    memset(extents, 0, body->forest->count * sizeof *extents);
    for (guint i = 0; i < body->pieces->len; i++) {
        uint32_t loop = g_array_index(body->pieces, struct piece, i).loop;
        for (; loop != NO_LOOP; loop = loops[loop].parent) {
            uint32_t line = line_beside(body, &places[loop], i);
            extents[loop].last_piece = i;
            if (line > line_above(body, places, loop)) {
                extents[loop].first = lower(extents[loop].first, line);
                extents[loop].last = MAX(extents[loop].last, line);
            }
        }
    }
    for (uint32_t loop = 0; loop < body->forest->count; loop++) {
        uint32_t parent = loops[loop].parent;
        if (parent != NO_LOOP && loop_places_are_comparable(&places[loop], &places[parent]))
            extents[parent].first_inner =
                lower(extents[parent].first_inner, places[loop].position.line);
    }
}

// A loop with two entries can be found as two, of which the outer is only a detour of the inner.
static void join_detours(const struct body *body, struct loop_place *places)
{
    const struct loop *loops = body->forest->loops;
    for (uint32_t loop = 0; loop < body->forest->count; loop++) {
        uint32_t parent = loops[loop].parent;
        if (parent != NO_LOOP && loops[parent].is_irreducible &&
            loop_places_are_comparable(&places[loop], &places[parent]) &&
            places[loop].position.line < places[parent].position.line)
            places[parent] = places[loop];
    }
}

static bool shares_out_loops(const struct body *body)
{
    const struct code *code = &body->graph->code;
    for (uint32_t i = 0; i < code->count; i++) {
        const struct instruction *call = &code->items[i];
        const char *name = instruction_is_call(call) ? imports_callee(body->bounds, call) : NULL;
        if (name &&
            (strcmp(name, "omp_get_num_threads") == 0 || g_str_has_prefix(name, "GOMP_loop_")))
            return true;
    }
    return false;
}

// The code that shares out the iterations of an OpenMP loop is just before the loop, and has the
// line of the loop or of its directive.
static void place_shared_loop(const struct body *body, struct loop_place *place,
                              const struct extent *extent)
{
    uint32_t best = 0;
    for (guint i = extent->last_piece + 1; i-- && extent->last_piece - i < SETUP_REACH;) {
        uint32_t line = line_beside(body, place, i);
        if (line < extent->first)
            best = MAX(best, line);
    }
    if (best)
        place->position = (struct position){place->position.file, best, 0};
}

static void place_shared_loops(const struct body *body, struct loop_place *places,
                               const struct extent *extents)
{
    for (uint32_t loop = body->forest->count; loop--;) {
        const struct extent *extent = &extents[loop];
        struct loop_place *place = &places[loop];
        uint32_t parent = body->forest->loops[loop].parent, line = place->position.line;
        if (extent->first_inner ? line >= extent->first_inner
                                : line == extent->last && parent == NO_LOOP)
            place_shared_loop(body, place, extent);
        // Under a dynamic schedule, one loop fetches chunks and the next runs them.
        if (parent != NO_LOOP && loop_places_are_comparable(place, &places[parent]) &&
            place->position.line <= places[parent].position.line)
            *place = places[parent];
    }
}

static bool ends_in_branch(const struct body *body, guint piece)
{
    const struct code *code = &body->graph->code;
    uint64_t end = g_array_index(body->pieces, struct piece, piece).location.end;
    return code->items[code_holding(code, end - 1)].flow == FLOW_BRANCH;
}

// The branch of a vectorised loop seems to be in its body. What is left over from the loop follows
// it, and still has the loop's line.
static void place_vector_loop(const struct body *body, struct loop_place *place,
                              const struct extent *extent, uint32_t above)
{
    bool is_fortran = names_is_fortran(body->unit->naming.language);
    uint32_t line = place->position.line, best = 0;
    if (line == extent->first && line != extent->last)
        return;
    guint end = MIN(extent->last_piece + EPILOGUE_PIECES, body->pieces->len);
    for (guint i = extent->last_piece + 1; i < end; i++) {
        uint32_t other = line_beside(body, place, i);
        // In C only a test proves it, since the code before a loop often strays into it.
        bool heads_it = (other == extent->first || other + 1 == extent->first) &&
                        (is_fortran || ends_in_branch(body, i));
        if (heads_it && other > above && other < line)
            best = lower(best, other);
    }
    if (best)
        place->position = (struct position){place->position.file, best, 0};
}

static const struct statement *statement_at(const struct body *body, const struct loop_place *place,
                                            uint32_t line)
{
    const struct statement *statement = outlines_find(
        body->unit->naming.findings->outlines, place->position.file,
        findings_source_identity(body->unit->naming.findings, place->position.file), line);
    // A lambda or a parallel region is not part of the loop that it is written in.
    struct position host = body_host(body, place->origin);
    return statement && (host.file != place->position.file || statement->head >= host.line)
               ? statement
               : NULL;
}

// The loop statement of the source that a loop's code lies in, or NULL.
static const struct statement *find_statement(const struct body *body,
                                              const struct loop_place *place,
                                              const struct extent *extent, bool is_shared)
{
    const struct statement *found = statement_at(body, place, place->position.line);
    if (found && found->head == place->position.line)
        return found;
    if (!found && is_shared) {
        const struct statement *last = found = statement_at(body, place, extent->last);
        while (found && found->first > extent->first)
            found = statement_outer(found);
        found = found ?: last;
    }
    if (found && found->head == extent->first_inner && !found->has_schedule)
        found = statement_outer(found);
    return found ? statement_at(body, place, found->head) : NULL;
}

// Moves each loop from a directive, or a line in its body, to the head of its statement. One that
// the loop around it already stands for comes from a macro or an array assignment, and stays.
static void place_at_statements(const struct body *body, struct loop_place *places,
                                const struct extent *extents, bool is_shared)
{
    const struct loop *loops = body->forest->loops;
    for (uint32_t loop = body->forest->count; loop--;) {
        struct loop_place *place = &places[loop];
        const struct statement *statement =
            place->position.line ? find_statement(body, place, &extents[loop], is_shared) : NULL;
        if (!statement || statement->head == place->position.line)
            continue;
        unsigned claims = 0;
        for (uint32_t outer = loops[loop].parent; outer != NO_LOOP; outer = loops[outer].parent)
            claims += loop_places_are_comparable(place, &places[outer]) &&
                      places[outer].position.line == statement->head;
        if (claims <= statement->has_schedule || place->position.line < statement->head)
            place->position = (struct position){place->position.file, statement->head, 0};
    }
}

void lost_lines_recover(const struct body *body, struct loop_place *places)
{
    const struct loop_forest *forest = body->forest;
    g_autofree struct extent *extents = g_new(struct extent, forest->count);
    join_detours(body, places);
    measure(body, places, extents);
    bool is_shared = shares_out_loops(body);
    if (is_shared) {
        place_shared_loops(body, places, extents);
        measure(body, places, extents);
    }
    for (uint32_t loop = 0; loop < forest->count; loop++)
        if (!extents[loop].first_inner && places[loop].position.line)
            place_vector_loop(body, &places[loop], &extents[loop], line_above(body, places, loop));
    place_at_statements(body, places, extents, is_shared);
}
