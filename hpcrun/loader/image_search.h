// Where the ELF header of a module is that was loaded after the program started.
#pragma once

#include <stdbool.h>
#include <stdint.h>

void image_search_start(void);

// Signal-safe. The readable page where the module around `address` may begin, or 0. `*name` is
// left alone where the loader does not tell it. See image_find for `last_start`.
uintptr_t image_search(uintptr_t address, uintptr_t last_start, const char **name);
