// Which functions of two runs are the same.
#pragma once

#include "libcommon/analysis/views/costs.h"

#define NO_MATCH UINT32_MAX

struct match {
    // For each run and by its function's index, a number that both runs share. It is NO_MATCH for a
    // function whose cost belongs to its caller, since the other run has it inlined and cannot
    // tell.
    uint32_t *numbers[2];
    GArray *functions; // struct db_function by number; their names lie in `names`
    GStringChunk *names;
    bool *lacks_lines; // by number: one run has source lines for it, and the other has cost without
    bool is_same_build;
};

void match_functions(struct match *match, const struct costs *const runs[2]);
// Accepts a match whose names were taken.
void match_clear(struct match *match);
