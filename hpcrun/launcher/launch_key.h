// What the ranks of one launch have in common without talking to each other.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct launch_key {
    const char *job; // the batch system's id, or NULL
    uint64_t hash;
    // The launcher may name its launches too vaguely, or have started a script. So the Nth start of
    // each rank with the same `counted_as` belongs to the Nth run. NO_RANK for a lone process.
    int32_t counted_rank;
    uint64_t counted_as;
    // This process is the launcher's task itself, which a shell becomes for its last command. No
    // later start needs to count it.
    bool is_last_start;
};

struct launch_key launch_key_find(const char *program);
