// Finds the ranks or threads that share work, and the work that they share.
#pragma once

#include "libcommon/analysis/findings/common/builder.h"

struct member {
    uint32_t profile; // of a rank, its thread that waits most in MPI
    double work;      // shared, in seconds; of a rank, its busiest thread's
};

struct team {
    bool of_ranks;
    bool *shared;    // by context
    GArray *members; // fewer than two if there is no such team
};

void team_of_ranks(struct team *team, const struct summary *summary);
// These two look at one process: of those with several active threads, the one with the busiest.
bool team_of_openmp(struct team *team, const struct summary *summary, struct error *err);
// The threads that ran the costliest start routine at the same time.
bool team_of_pool(struct team *team, const struct summary *summary, struct error *err);
// Accepts a zeroed struct.
void team_clear(struct team *team);
