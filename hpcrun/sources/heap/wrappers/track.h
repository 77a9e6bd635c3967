// How the allocation wrappers report a block.
#pragma once

#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/heap/heap.h"

// Tells an outer wrapper that an inner one has already reported the block.
extern THREAD_LOCAL unsigned allocations_seen;

// Accepts NULL, and returns the block.
static inline void *track(void *block, size_t size)
{
    allocations_seen++;
    if (block)
        hpcrun_heap_allocated(block, size);
    return block;
}
