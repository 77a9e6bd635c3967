// The first metric's costs thread by thread. What it needs is worked out at the first question, so
// one thread at a time may ask about the same costs. Not for comparisons.
#pragma once

#include "libcommon/analysis/views/costs.h"
#include "libcommon/formats/database/values.h"

struct breakdown {
    GArray *focus_roots;          // the outermost contexts in focus, ascending
    GHashTable *block_sums;       // of runs of those, by profile
    struct thread_table *threads; // see threads.h
    struct peer_sum *peer_sums;   // scratch of spread.c: all zero between rows
};

struct breakdown *breakdown_new(void);
void breakdown_free(struct breakdown *breakdown);

// Passes the inclusive cost at `context` in the chosen profiles to `take`, maybe in several parts.
bool breakdown_visit(const struct costs *costs, uint32_t context, profile_value_fn *take,
                     void *closure, struct error *err);
// A `take` whose closure is an array of sums by profile.
profile_value_fn breakdown_add;

// Sets `by_profile` to the own costs of the contexts for which `counts` is set, whatever the focus.
// It reads only where `counts` differs from the parent's.
bool breakdown_sum_where(const struct costs *costs, const bool *counts, double *by_profile,
                         struct error *err);
