// Says where some threads' time went, in the user's terms, for the findings about balance.
#pragma once

#include "libcommon/analysis/findings/common/builder.h"

// By function, in seconds.
struct time_by_function {
    double *work;    // charged to the user's functions
    double *waiting; // in the calls that enter MPI or a barrier
};

// Of the profiles that `selected` chooses, which is taken; work counts only where `counts` is set.
bool time_by_function_compute(struct time_by_function *time, const struct summary *summary,
                              bool *selected, const bool *counts, struct error *err);
// Accepts a zeroed struct.
void time_by_function_clear(struct time_by_function *time);

// The function in which `more` exceeds `less` most; `less` may be NULL.
uint32_t cause_find(const struct summary *summary, const double *more, const double *less);

// "MPI_Wait from a.c:12": the costliest way into an activity, over all threads. Free with g_free.
char *cause_of_activity(const struct summary *summary, enum activity activity);
