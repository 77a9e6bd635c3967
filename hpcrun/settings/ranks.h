// What a parallel launcher's environment says about this process. No MPI is involved.
#pragma once

#include "libcommon/mpi/launchers.h"
#include "libcommon/recording/layout/facts.h"

struct ranks {
    const struct parallel_launcher *launcher; // NULL if none started the process
    int32_t rank, local_rank;                 // or NO_RANK
};

// `program` is a base name. A launcher's own helpers have no rank, whatever they have inherited.
struct ranks ranks_find(const char *program);

// For a process that had no rank at its start: Open MPI, started without mpirun, makes it the only
// rank of a job of its own.
int32_t ranks_find_at_exit(const char *program);
