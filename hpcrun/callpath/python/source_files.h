// Dates the source files of Python code, so that hpcmerge shows no text but the one that ran.
// Signal-safe.
#pragma once

#include <stdint.h>

// For logical_function.modified_ns. A file that has changed since the program started may have been
// read before that, so it gets a time that it does not fit.
int64_t source_file_time(const char *path);

void source_files_after_fork(void);
