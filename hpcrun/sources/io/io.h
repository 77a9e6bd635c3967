// IO: the bytes that the wrappers in libhpcrun_io.so see, by call path.
#pragma once

#include "hpcrun/state/next_function.h"

#include <stdio.h>

enum io_direction { IO_READ, IO_WRITE };

// `stream` is NULL for a call on a descriptor. A stream without a descriptor is in memory, or calls
// functions of the program's that are counted themselves, so its bytes are left out.
// Signal-safe, and keeps errno.
EXPORT void hpcrun_io_count(enum io_direction direction, FILE *stream, size_t bytes);

// A byte was pushed back, and will be counted when it is read again.
EXPORT void hpcrun_io_unread(FILE *stream);
