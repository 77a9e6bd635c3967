// Where in the source each loop of a function stands: inside which inlined call, and at which line.
#pragma once

#include "hpcstruct-lite/scopes/body.h"

struct loop_place {
    uint32_t origin; // the loops inside it are within this origin too
    struct position position;
};

// A place for each loop. Free with g_free.
struct loop_place *loop_places_find(const struct body *body);
