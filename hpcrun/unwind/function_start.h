// Finds where a function begins from the code before an address in it, and nothing else.
// Signal-safe.
#pragma once

#include "hpcrun/unwind/rule.h"

// The start of the function that holds `address`, if a prologue lies between `lowest` and there;
// or 0. In doubt it answers with a later place in the function rather than with another function.
uintptr_t function_start_find(uintptr_t address, uintptr_t lowest, readable_fn *readable);
