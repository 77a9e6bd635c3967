// What the wrappers in libhpcrun_heap.so report, for MEMLEAK and DATACENTRIC. These keep errno.
#pragma once

#include "hpcrun/sources/heap/mappings.h"
#include "hpcrun/state/next_function.h"

#include <stdbool.h>

// At start-up: warns, once, if the program's allocations do not reach the wrappers.
void heap_check_wrappers(void);

EXPORT void hpcrun_heap_allocated(void *block, size_t size);

// Before the block is released, since another thread may then get its address. Accepts NULL.
EXPORT void hpcrun_heap_freeing(void *block);

// Calls `resize`, which is realloc, and counts the old block as freed unless that failed.
EXPORT void *hpcrun_heap_resize(void *(*resize)(void *, size_t), void *block, size_t size);

// A mapping is left out if `caller` is in the library of `allocator`, whose blocks already count.
EXPORT void hpcrun_heap_mapped(void *start, size_t size, enum mapping_kind kind, const void *caller,
                               const void *allocator);
// Before a range is unmapped. Returns the kind of what was tracked there.
EXPORT enum mapping_kind hpcrun_heap_unmapping(void *start, size_t size);
