// The code that a user can change and build again, which is all that advice may be given about.
#pragma once

#include "libcommon/analysis/findings/common/builder.h"

// For a loop, a line or a frame.
bool own_code_holds(const struct summary *summary, uint32_t context);

// The wall time that a cost stands for, or 0 if it is too small a part of the run for a finding.
double own_code_seconds(const struct summary *summary, double cost);

// An innermost loop of the user's that is hot enough for a finding.
struct hot_loop {
    struct loop_profile profile; // which has a `main`
    double cost, seconds;        // with all that it calls
};

// The costliest first. Free with g_array_unref.
GArray *own_code_hot_loops(const struct summary *summary);

// A new object with the loop's share of the run and its facts.
json_t *own_code_evidence(const struct summary *summary, const struct hot_loop *loop);
// "the loop at a.c:12", of a finding's json form. Free with g_free.
char *own_code_loop_text(const json_t *finding);
