// Follows a command from its issue to its end. The driver calls back when it has completed, so no
// event is held and reference counts stay the program's own.
#pragma once

#include "hpcrun/sources/gpu/plugins/opencl/layer.h"

// `operation` lacks only its device and times. `issued_ns` is just before the command was enqueued.
void pending_add(const struct gpu_operation *operation, cl_command_queue queue, cl_event event,
                 int64_t issued_ns);
