// Shares work among OpenMP's threads, as many as omp_set_num_threads says. Calls may nest, so a
// thread that runs out of binaries helps with the functions of another's.
#pragma once

#include <stddef.h>

typedef void task_fn(size_t index, void *context);

// Calls `work` for each index below `count`, starting them in order, and waits for all.
void tasks_run(size_t count, task_fn *work, void *context);
