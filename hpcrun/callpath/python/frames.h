// Python as a frame provider. Its frames take the place of the evaluator's, and of the
// interpreter's other functions that only pass a call on. Signal-safe.
#pragma once

#include "hpcrun/callpath/interface/provider.h"

bool python_observe_stack(struct path_request *request);

static inline bool python_observe(struct path_request *request)
{
    return binaries_hold_python && python_observe_stack(request);
}

frame_number python_visit(struct path_builder *builder, frame_number number,
                          const struct site *site);
void python_after_fork(void);
