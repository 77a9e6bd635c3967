// Says where some threads' time went, in the user's terms, for the findings about balance.
#pragma once

#include "libcommon/analysis/findings/common/builder.h"

// By function, in seconds.
struct time_by_function {
    double *work;    // charged to the user's functions
    double *waiting; // in the calls that enter MPI or a barrier
    uint32_t *frame; // a context: the frame with the most of that work in one place
};

// Of the profiles that `selected` chooses; work counts only where `counts` is set.
bool time_by_function_compute(struct time_by_function *time, const struct summary *summary,
                              const bool *selected, const bool *counts, struct error *err);
// Accepts a zeroed struct.
void time_by_function_clear(struct time_by_function *time);

// The function in which `more` exceeds `less` most; `less` may be NULL.
uint32_t cause_find(const struct summary *summary, const double *more, const double *less);

// The calls that enter an activity, over all threads.
struct waiting_calls {
    uint32_t costliest;   // a frame of the call that costs most, over all paths to its line
    double start_and_end; // the cost of MPI_Init and MPI_Finalize, which are never the costliest
};
struct waiting_calls cause_of_waiting(const struct summary *summary, enum activity activity);
