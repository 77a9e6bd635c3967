// In Kokkos, RAJA, TBB and std::for_each, the loop lies in a library's template and the user writes
// only its body, as a lambda or a functor. Such a loop is shown as the user's, at its body's line.
#pragma once

#include "libcommon/formats/database/database.h"

// By context: for such a loop a frame of its body, for that body's frames the loop, and else
// ROOT_CONTEXT. NULL if the run has no lambdas or functors. Free with g_free.
uint32_t *loop_bodies_pair(const struct database *db);
