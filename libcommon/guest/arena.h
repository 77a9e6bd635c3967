// Memory straight from the kernel, for code that must not call malloc.
// Signal-safe. An arena has one user at a time.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Zeroed pages, or NULL.
void *pages_map(size_t size);
// Accepts NULL.
void pages_unmap(void *pages, size_t size);

// Starts zeroed. What it hands out stays until the process ends.
struct arena {
    uint8_t *next;
    size_t left;
};

// Zeroed, or NULL. Aligned to 16 bytes, and to a cache line if it is as large as one.
void *arena_allocate(struct arena *arena, size_t size);
