// Kernel frames, for a user to whom the kernel shows its addresses.
#pragma once

#include "libcommon/cct/cct.h"

// Saves the kernel's function names in the measurement directory, unless a process on a host with
// the same kernel and modules has. False if the kernel hides them.
bool kernel_frames_start(const char *directory);

// Signal-safe. Adds a perf call chain below `node`, and returns its innermost frame.
uint32_t kernel_frames_append(struct cct *tree, uint32_t node, const uint64_t *frames,
                              size_t count);
