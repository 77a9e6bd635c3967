// What a loop's accesses to memory say: their strides, whether the loops are nested in the wrong
// order, and what keeps its iterations from running side by side.
#pragma once

#include "hpcstruct-lite/loop_facts/nest.h"
#include "libcommon/formats/loops/loop_file.h"

enum { MAX_NEST_INSTRUCTIONS = 4096, MAX_BRANCHES = 32 }; // a loop with more has no strides

// Adds to `facts`, which have the numbers of instructions. `strides` is by instruction of the
// function, and gets the values of code_piece.stride.
void accesses_examine(const struct nest *nest, uint32_t loop, struct loop_facts *facts,
                      uint8_t *strides);
