// Kernel frames, for a user to whom the kernel shows its addresses. What is saved is moved to a
// fixed base, so that measurements do not tell others where the kernel lies.
#pragma once

#include "libcommon/guest/cct.h"

// Saves the kernel's function names in the measurement directory, unless another process of this
// host has. False if the kernel hides them.
bool kernel_frames_start(const char *directory);

// Signal-safe. Adds a perf call chain below `node`, and returns its innermost frame.
uint32_t kernel_frames_append(struct cct *tree, uint32_t node, const uint64_t *frames,
                              size_t count);
