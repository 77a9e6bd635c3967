// A hash of a sequence of words that is wide enough to stand for the sequence itself.
// Signal-safe.
#pragma once

#include <stdint.h>

struct wide_hash {
    uint64_t first, second; // independent of each other
};

#define WIDE_HASH_EMPTY ((struct wide_hash){0x243f6a8885a308d3, 0x13198a2e03707344})

static inline uint64_t folded_product(uint64_t a, uint64_t b)
{
    unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline void wide_hash_add(struct wide_hash *hash, uint64_t word)
{
    hash->first = folded_product(hash->first ^ word, 0x9e3779b97f4a7c15);
    hash->second = folded_product(hash->second + word, 0xd1b54a32d192ed03);
}
