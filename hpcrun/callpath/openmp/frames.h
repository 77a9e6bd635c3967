// OpenMP as a frame provider. It puts a worker's frames below the path that opened its region,
// leaves the runtime's frames out, and shows a wait in their place.
// Signal-safe.
#pragma once

#include "hpcrun/callpath/interface/provider.h"
#include "hpcrun/callpath/openmp/team.h"

static inline bool openmp_observe(struct path_request *request)
{
    struct team_view team = team_view();
    if (team.tree && request->is_whole) {
        request->path = team.opener;
        request->root =
            call_path_graft(request->unwinder->thread, team.tree, team.opener.node, CCT_TOP);
        request->is_grafted = true;
    }
    bool waits = request->is_sample && team.wait.kind;
    if (waits)
        wide_hash_add(&request->key, team.wait.kind);
    return waits;
}

frame_number openmp_visit(struct path_builder *builder, frame_number number,
                          const struct site *site);
