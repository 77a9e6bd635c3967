// Frames that are not machine code, such as Python's. HPCToolkit lists a table of them as a module,
// in which an address is a function's id times 2^32, plus a line.
#pragma once

#include "libcommon/formats/measurement/measurement.h"
#include "libcommon/formats/structure/structure.h"

// The functions and lines of `addresses`, which ascend. NULL if the file is no such table.
struct structure *logical_frames_load(const char *path, const uint64_t *addresses, size_t count);
