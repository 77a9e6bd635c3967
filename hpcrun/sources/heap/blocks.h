// The live blocks that MEMLEAK tracks, by address.
// Signal-safe.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct block {
    uint64_t size;
    struct heap_site *site;
};

// Forgets all blocks.
void blocks_init(void);

// Starts to bring the place of an address into the cache.
void blocks_prefetch(uintptr_t address);

// False if there is no room.
bool blocks_add(uintptr_t address, struct block block);
// Removes the block. False if it is not tracked.
bool blocks_take(uintptr_t address, struct block *block);
