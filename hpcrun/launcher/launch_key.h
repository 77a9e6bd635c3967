// What the ranks of one launch have in common without talking to each other.
#pragma once

#include <stdint.h>

struct launch_key {
    const char *job; // the batch system's id, or NULL
    uint64_t hash;
    // NO_RANK if no other run has this hash. Otherwise the launcher names its launches too vaguely,
    // or has started a script. The Nth start of each rank with the same `counted_as` is then taken
    // to belong to the Nth run.
    int32_t counted_rank;
    uint64_t counted_as;
};

struct launch_key launch_key_find(const char *program);
