// What the ranks of one launch have in common without talking to each other.
#pragma once

#include <stdint.h>

struct launch_key {
    const char *job; // the batch system's id, or NULL
    uint64_t hash;
    // NO_RANK if no other launch has this hash. Otherwise the launcher names its launches too
    // vaguely, and the Nth start of each rank is taken to belong to the Nth run.
    int32_t counted_rank;
};

struct launch_key launch_key_find(const char *program);
