// Puts our variables back into an environment that has lost them, so that a child is measured too.
// Signal-safe, and safe after vfork.
#pragma once

#include <stddef.h>

// The bytes that child_environment needs: 0 if nothing is missing. `given` may be NULL.
size_t child_environment_size(char *const *given);

// `given` with what it lacks. The result lies in `space` and points into `given`.
char **child_environment(char *const *given, void *space);
