// Memory straight from the kernel, for code that must not call malloc.
// Signal-safe. An arena has one user at a time.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Under `ulimit -v` or `-d` the measurement keeps to a sixteenth of the limit, so that it runs out
// before the program does. This says whether `size` more bytes leave it within one of `parts`
// equal parts of that share.
bool address_space_has_room(size_t size, unsigned parts);
// Counts a mapping that is made elsewhere against the share. False if it does not fit.
bool address_space_take(size_t size);

// Zeroed pages, or NULL.
void *pages_map(size_t size);
// The same for pages that will all be touched soon, which then costs no faults.
void *pages_map_resident(size_t size);
// Accepts NULL.
void pages_unmap(void *pages, size_t size);

// Starts zeroed.
struct arena {
    uint8_t *next;
    size_t left;
};

// Zeroed, or NULL. Aligned to 16 bytes, and to a cache line if it is as large as one.
void *arena_allocate(struct arena *arena, size_t size);

// For a table that is probed at random: a large one is resident at once.
void *arena_allocate_table(struct arena *arena, size_t size);
// Gives up a table that has been outgrown. Only a large one frees its memory. Accepts NULL.
void arena_retire_table(void *table, size_t size);
