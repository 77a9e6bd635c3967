// A node of a calling-context tree, as it lies in memory and in the measurement file.
// Signal-safe.
#pragma once

#include "libcommon/primitives/stored_word.h"

struct stored_node {
    uint32_t distance; // back to its parent; 1 for node 0, which has none
    uint32_t module;
    uint64_t elf_addr;
    // Of metric 0, which is the timer's if there is one, so that a sample looks nothing more up.
    // The values of other metrics lie apart, and only for the nodes that have them.
    double first_value;
};
