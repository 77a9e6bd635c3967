// Shares work among the threads of the OpenMP team that the caller is in. Calls may nest, so a
// thread that runs out of binaries helps with the functions of another's.
#pragma once

#include <stddef.h>

// Calls `work` for each index below `count`, starting them in order, and waits for all.
void tasks_run(size_t count, void (*work)(size_t index, void *context), void *context);
