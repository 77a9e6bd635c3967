// Puts our variables back into an environment that has lost them, so that a child is measured too,
// and takes the preloads out for a program that cannot load them.
// Signal-safe, and safe after vfork.
#pragma once

#include "hpcrun/settings/program.h"

#include <stddef.h>

// The bytes that child_environment needs: 0 if nothing has to change. `given` may be NULL.
size_t child_environment_size(char *const *given, enum preloads preloads);

// `given` as the child is to have it. The result lies in `space` and points into `given`.
char **child_environment(char *const *given, enum preloads preloads, void *space);
