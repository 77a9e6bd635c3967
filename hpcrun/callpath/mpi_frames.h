// A frame provider that shows the time which hpcrun takes to count a call of MPI. Left out like
// hpcrun's other frames, it would pass for work of the caller's, which other ranks wait for.
// Signal-safe.
#pragma once

#include "hpcrun/callpath/interface/provider.h"

// Where the wrappers of MPI lie; empty in a run without them.
extern struct window mpi_wrappers;

frame_number mpi_visit(struct path_builder *builder, frame_number number, const struct site *site);
