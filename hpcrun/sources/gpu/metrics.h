// The GPU metrics, by HPCToolkit's names. A database has only those with values.
#pragma once

#include "hpcrun/sources/gpu/gpu.h"
#include "libcommon/recording/profile.h"

// Returns the number of the first.
uint32_t gpu_metrics_start(void);

// Where a stream's node keeps its values, or NULL if there is no room.
double *gpu_metrics_of(struct profile *stream, uint32_t node);
void gpu_metrics_add_operation(double *values, const struct gpu_operation *operation);

void gpu_metrics_add_wait(struct profile *thread, uint32_t node, enum gpu_wait wait,
                          int64_t time_ns);
