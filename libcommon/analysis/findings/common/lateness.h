// What blame (libcommon/analysis/views/blame.h) says of a team: how long its members waited for
// each other, and for which code. Unlike their totals of work, it also sees members that take
// turns.
#pragma once

#include "libcommon/analysis/findings/common/teams.h"

struct lateness {
    double seconds;     // that a member waited for others, on average
    double disturbance; // of that, what members that lost their CPU may account for
    uint32_t frame;     // of the function that caused most of it
    double in_function; // that function's share of the waiting
    bool is_telling;    // the samples show more than coincidence
    bool take_turns;    // those that keep others waiting wait about as much themselves
    const struct member *latest;
};

// All zero if the team cannot have waited for as long as `least_seconds`, which is quick to tell.
struct lateness lateness_of(const struct summary *summary, const struct team *team,
                            double least_seconds);

// The frame of the user's function that most of the blame in `by_context` lies in, and its share.
// That array is left summed up the tree.
uint32_t lateness_find_cause(const struct summary *summary, double *by_context, double *share);
