// The frame providers, in the order in which they are asked. The table is in a header so that the
// compiler calls each directly, and one that has nothing to do costs a sample almost nothing.
#pragma once

#include "hpcrun/callpath/generated/frames.h"
#include "hpcrun/callpath/mpi_frames.h"
#include "hpcrun/callpath/openmp/frames.h"
#include "hpcrun/callpath/python/frames.h"

static const struct frame_provider providers[] = {
    {openmp_observe, openmp_visit, team_after_fork, 1 << ROLE_OPENMP},
    {python_observe, python_visit, python_after_fork, 0},
    {generated_observe, generated_visit, generated_after_fork, 0},
    {.visit = mpi_visit, .roles = 1 << ROLE_HPCRUN},
};
enum { PROVIDER_COUNT = sizeof providers / sizeof *providers };
