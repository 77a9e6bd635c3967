// What the wrappers in libhpcrun_heap.so report, for MEMLEAK and DATACENTRIC. These keep errno.
#pragma once

#include "hpcrun/state/next_function.h"

// At start-up: warns, once, if the program's allocations do not reach the wrappers.
void heap_check_wrappers(void);

EXPORT void hpcrun_heap_allocated(void *block, size_t size);

// Before the block is released, since another thread may then get its address. Accepts NULL.
EXPORT void hpcrun_heap_freeing(void *block);

// Calls `resize`, which is realloc, and counts the old block as freed unless that failed.
EXPORT void *hpcrun_heap_resize(void *(*resize)(void *, size_t), void *block, size_t size);
