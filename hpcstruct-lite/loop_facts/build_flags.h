// How a function was built, from what its compiler wrote into DWARF and from the code itself.
#pragma once

#include "hpcstruct-lite/loop_facts/nest.h"

struct build_flags {
    uint32_t flags;    // of enum loop_flag: those that hold for all of the unit's code
    bool is_optimised; // false if the producer does not say
    bool checks_bounds;
};

// `producer` may be NULL. GCC lists its options there, and Clang only under -grecord-command-line.
struct build_flags build_flags_parse(const char *producer);

// The loop_flags of the checks that a loop makes.
uint32_t build_flags_of_loop(const struct nest *nest, uint32_t loop, struct build_flags stated);
