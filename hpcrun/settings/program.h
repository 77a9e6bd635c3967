// Looks at a program before it is executed.
// Signal-safe.
#pragma once

#include <limits.h>
#include <stdbool.h>

// The file that execvp would run for `name`. False if there is none.
bool program_find(const char *name, char path[static PATH_MAX]);

// Why no preload can enter the program, as words that follow its name, or NULL if one can.
const char *program_obstacle(const char *path);
