// Signal-safe.
#pragma once

#include <stdint.h>

// Folds `word` into `hash`. Two sequences that differ in one word never give the same result.
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

static inline uint64_t hash_string(uint64_t hash, const char *text)
{
    do
        hash = hash_mix(hash, (uint8_t)*text);
    while (*text++);
    return hash;
}
