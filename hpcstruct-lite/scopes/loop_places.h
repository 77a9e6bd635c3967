// Where in the source each loop of a function stands: inside which inlined call, and at which line.
#pragma once

#include "hpcstruct-lite/flow/body.h"

struct loop_place {
    uint32_t origin; // the loops inside it are within this origin too
    struct position position;
};

// Whether both have a line, and those are in the same function.
static inline bool loop_places_are_comparable(const struct loop_place *a,
                                              const struct loop_place *b)
{
    return a->origin == b->origin && a->position.file == b->position.file && a->position.line &&
           b->position.line;
}

// A place for each loop. Free with g_free.
struct loop_place *loop_places_find(const struct body *body);
