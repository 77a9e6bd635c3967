// The bytes that a call has moved, from its counts and types. Only after it has succeeded.
#pragma once

#include "hpcrun/sources/mpi/wrappers/call.h"

// Of a call between two ranks.
uint64_t size_of_buffer(const struct mpi_call *call, enum side side);

// What this rank gives to the operation and what it gets from it, its own part included. That does
// not depend on the library's algorithm, nor on MPI_IN_PLACE.
struct mpi_message size_of_collective(const struct mpi_call *call);
