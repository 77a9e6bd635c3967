// What the tree nodes that stand for no code are called, in our measurements and HPCToolkit's.
#pragma once

#include <stdint.h>

// One that is not known is named by its eight letters. Free with g_free.
char *placeholder_name(uint64_t placeholder);
