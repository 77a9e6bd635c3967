// The heap blocks that are large enough for DATACENTRIC to tell apart, by any address within them.
// Signal-safe, and for any thread.
#pragma once

#include "libcommon/cct/cct.h"

struct array {
    uintptr_t start;
    uint64_t size;
    const struct cct *tree; // with `node`, the path that allocated it
    uint32_t node;
};

// Starts empty, and from now on wants the blocks of at least `least_size` bytes, which is not 0.
void arrays_init(uint64_t least_size);
bool arrays_want(uint64_t size);

void arrays_add(const struct array *array);
// Removes the one that starts there.
bool arrays_take(uintptr_t start, struct array *array);
bool arrays_find(uintptr_t address, struct array *array);

// True the first time for each key. An array's is its start, and is forgotten when it is taken.
bool arrays_first_sight(uint64_t key);
