// Unites the ranks' surveys up a binomial tree, and hands the final numbers back down it.
#pragma once

#include "hpcmerge/survey/survey.h"

// Collective. Each rank adds the surveys of those below it to its own, so rank 0's is complete.
// Returns what reduction_hand_down needs. Free with g_array_unref.
GArray *reduction_gather(struct survey *survey);

// Collective. Rank 0 gives the numbering of its survey, and each other rank gets that of its own.
void reduction_hand_down(const GArray *branches, struct numbering *numbering);
