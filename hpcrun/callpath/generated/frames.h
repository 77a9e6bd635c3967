// Generated code as a frame provider: its frames get the names that its runtime publishes.
// Signal-safe.
#pragma once

#include "hpcrun/callpath/interface/provider.h"

bool generated_observe_frames(struct path_request *request);

static inline bool generated_observe(struct path_request *request)
{
    return request->has_generated_code && generated_observe_frames(request);
}

frame_number generated_visit(struct path_builder *builder, frame_number number,
                             const struct site *site);
void generated_after_fork(void);

// Whether sampled code may yet be named, and the last look for those names.
bool generated_awaits_names(void);
void generated_read_last_names(void);
