// From a rank in any communicator to its rank in MPI_COMM_WORLD.
#pragma once

#include "hpcrun/sources/mpi/wrappers/call.h"

// Of the destination of a call that has succeeded. NO_RANK if it belongs to another job.
int32_t peer_of(const struct mpi_call *call);

// Before the call frees its communicator, whose handle may then come back as another's.
void peers_forget(const struct mpi_call *call);

// 0 in a program of sessions, which has no MPI_COMM_WORLD.
int world_size(const struct library *library);
