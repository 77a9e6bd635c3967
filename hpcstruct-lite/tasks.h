// Shares work among threads. Calls may nest, so a thread that runs out of binaries helps with the
// functions of another's. OpenMP's tasks do not serve: a thread that waits for its own may not.
#pragma once

#include <stddef.h>

typedef void task_fn(size_t index, void *context);

// Starts so many threads, which last as long as the process. Without any, callers work alone.
void tasks_hire(unsigned helper_count);

// Calls `work` for each index below `count`, starting them in order, and waits for all.
void tasks_run(size_t count, task_fn *work, void *context);
