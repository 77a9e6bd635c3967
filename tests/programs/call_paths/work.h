// What the programs that test call paths share.
#pragma once

#include "tests/programs/life/scenario.h"

// A function with a frame of its own name: never inlined, cloned or left by a jump.
#ifdef __clang__
#define FRAME __attribute__((noinline, disable_tail_calls))
#else
#define FRAME __attribute__((noipa, optimize("no-optimize-sibling-calls")))
#endif
