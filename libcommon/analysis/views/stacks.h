// The call stack that each context stands for under a query's --focus and --hide and a limit on
// depth, for outputs that go by contexts and not by rows. <program root> is on no stack.
#pragma once

#include "libcommon/analysis/views/query.h"

// By context.
struct stack_top {
    // The nearest context at or above that is shown: a frame, or a loop or line of one.
    // ROOT_CONTEXT if there is none.
    uint32_t site;
    uint32_t depth; // the number of frames shown
    bool in_focus;
};

// A `max_depth` of 0 is no limit. Free with g_free.
struct stack_top *stacks_compute(const struct query *query, uint32_t max_depth);

// The site from which the frame of `site` was called.
static inline uint32_t stacks_caller(const struct database *db, const struct stack_top *stacks,
                                     uint32_t site)
{
    return stacks[db->contexts[db->contexts[site].frame].parent].site;
}
