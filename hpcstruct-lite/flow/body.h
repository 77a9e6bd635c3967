// The code of one function, with what is known about it from its instructions and from DWARF.
#pragma once

#include "hpcstruct-lite/dwarf/unit.h"
#include "hpcstruct-lite/flow/loops.h"

// A stretch of code with one position, one origin and one innermost loop.
struct piece {
    uint64_t start;
    struct location location;
    uint32_t loop;
};

struct body {
    const struct bounds *bounds;
    const struct graph *graph;
    const struct loop_forest *forest;
    struct unit *unit;
    const GArray *pieces;     // ascending
    struct position declared; // where the function is
};

// Where the function that `origin` stands for is declared.
static inline struct position body_host(const struct body *body, uint32_t origin)
{
    return origin ? unit_callee(body->unit, origin)->position : body->declared;
}
