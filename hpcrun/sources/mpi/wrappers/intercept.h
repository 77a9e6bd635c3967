#pragma once

#include "hpcrun/sources/mpi/wrappers/call.h"

// How the program has come into a wrapper.
struct arrival {
    enum function_id function;
    bool is_profiling; // by the PMPI_ name
    const void *caller;
    const struct registers *here; // set unless the call has been counted already
    struct mpi_repeat repeat;     // has a site if it has
};

// A call by a PMPI_ name is then another tool's, on behalf of the one that is being counted.
extern THREAD_LOCAL bool is_in_call;

static inline uint64_t arrival_key(struct arrival arrival)
{
    return (uintptr_t)arrival.caller << 16 | arrival.function;
}

static inline bool shape_communicates(enum shape shape)
{
    return shape != SHAPE_FINALIZE && shape != SHAPE_FREE_COMMUNICATOR &&
           shape != SHAPE_FREE_REQUEST;
}

// Makes the call that the program meant, and counts it.
int intercept(struct arrival arrival, mpi_word words[static PARAMETERS_MAX]);
