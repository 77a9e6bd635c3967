// Keeps the user's own binaries in the measurements, so that a run can still be named after a
// rebuild, and saves code that has no file. A kept file is named after its identity, so the
// processes of a job and later runs share it, and another build never takes its place.
// Signal-safe.
#pragma once

#include "hpcrun/loader/origin.h"

// Sets `origin->kept_name` if the binary is one to keep. Its copy may come later, or fail.
void keep_binary(const struct image *image, struct origin *origin);
