// The names of the files that calls concern, as numbers from recording_add_function. There are a
// bounded number of them: later files go by a pattern, in which * stands for what varies.
// Signal-safe. Called inside hpcrun.
#pragma once

#include "hpcrun/state/thread.h"

// Of `path`, which is relative to the folder `fd` or AT_FDCWD; or if that is NULL or empty, of the
// descriptor. 0 if there is no room.
uint32_t file_of_call(struct thread *thread, int fd, const char *path);

// Notes what a new descriptor stands for. Accepts -1.
void file_remember(int fd, uint32_t file);
