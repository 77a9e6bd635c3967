// Decides which frames of a walk the user sees, and adds them to the thread's tree.
// Signal-safe. A node is CCT_NONE if there was no room for it.
#pragma once

#include "hpcrun/callpath/interface/provider.h"

struct insertion {
    uint32_t node;
    bool shows_leaf; // `node` is the address of the innermost frame
};

struct insertion insert_frames(const struct path_request *request);

// See call_path_graft. The frames of the last walk stay as they are.
uint32_t insert_copy(struct unwinder *unwinder, const struct cct *tree, uint32_t node,
                     uint32_t below);
