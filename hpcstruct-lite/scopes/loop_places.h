// Where in the source each loop of a function stands: inside which inlined call, and at which line.
#pragma once

#include "hpcstruct-lite/dwarf/unit.h"
#include "hpcstruct-lite/flow/loops.h"

// A stretch of code with one position, one origin and one innermost loop.
struct piece {
    uint64_t start;
    struct location location;
    uint32_t loop;
};

struct loop_place {
    uint32_t origin; // the loops inside it are within this origin too
    struct position position;
};

// A place for each loop. `function` is where the function is declared. Free with g_free.
struct loop_place *loop_places_find(struct unit *unit, const struct graph *graph,
                                    const struct loop_forest *forest, const GArray *pieces,
                                    struct position function);
