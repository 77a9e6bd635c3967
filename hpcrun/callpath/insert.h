// Decides which frames of a walk the user sees, and adds them to the thread's tree.
// Signal-safe. A node is CCT_NONE if there was no room for it.
#pragma once

#include "hpcrun/callpath/openmp/team.h"
#include "hpcrun/unwind/unwinder.h"

// All that matters besides the frames.
struct setting {
    uint32_t root;
    bool is_whole;      // the walk reached the outermost frame
    bool is_in_team;    // an OpenMP worker, and `root` is the path that opened its region
    bool hides_runtime; // even where the OpenMP runtime's frames are the innermost
    struct wait wait;
    uint64_t caller_function; // of the outermost frame, if the walk ended at an anchor; else 0
};

struct insertion {
    uint32_t node;
    bool shows_leaf; // `node` is the address of the innermost frame
};

struct insertion insert_frames(struct unwinder *unwinder, const struct setting *setting);

// See call_path_graft. The frames of the last walk stay as they are.
uint32_t insert_copy(struct unwinder *unwinder, const struct cct *tree, uint32_t node,
                     uint32_t below);
