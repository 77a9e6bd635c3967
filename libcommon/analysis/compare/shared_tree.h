// The contexts of two runs in one tree.
#pragma once

#include "libcommon/analysis/compare/match.h"
#include "libcommon/base/containers/key_table.h"

// A compiler may put a line or a call into other loops in each build, which must not tell its paths
// apart.
enum path_detail {
    FRAMES_ONLY,
    NEW_LOOPS, // a line of either run lies in the loops that the new run has it in
    OWN_LOOPS, // right for one build, and for views that sum over all paths
};

struct shared_tree {
    // A node has a parent, which comes before it, a context kind as its group, and the number of
    // its label.
    struct key_table nodes;
    // A label has a function's number, a line as its group, and the line's file or else an address.
    struct key_table labels;
    uint32_t *by_context[2]; // for each run, the node of each context
};

// `tree` starts zeroed, and `runs` are the new run and the base.
void shared_tree_build(struct shared_tree *tree, const struct match *match,
                       const struct costs *const runs[2], enum path_detail detail);
void shared_tree_clear(struct shared_tree *tree);
