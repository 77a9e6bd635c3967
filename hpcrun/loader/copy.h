// Copies a binary into the measurements without holding the program up. A copy appears whole or
// not at all, and of the processes that want the same one, only the first makes it.
// Signal-safe.
#pragma once

#include "hpcrun/loader/origin.h"

#define UNFINISHED_SUFFIX ".part"

// To `origin->kept_path`. A large file is finished by a process of its own, which the program
// cannot see and which goes on if the program is killed.
void copy_start(const struct image *image, struct origin *origin);

// Waits for those processes. Once the program has ended, its user may overwrite the originals, and
// a batch system kills what is left of the job.
void copies_await(void);
