// Records that another thread or process may read while they are written.
// Signal-safe.
#pragma once

#include <stdint.h>

// Records that fill a chunk bit by bit are published by their first 8 bytes, which are written
// last and are never all zero.
typedef uint64_t __attribute__((may_alias)) stored_word;

static inline void stored_publish(void *record, uint32_t first, uint32_t second)
{
    __atomic_store_n((stored_word *)record, (uint64_t)second << 32 | first, __ATOMIC_RELEASE);
}

// Reads a word that its writer may be changing.
static inline uint64_t stored_word_read(const void *word)
{
    return __atomic_load_n((const stored_word *)word, __ATOMIC_ACQUIRE);
}
