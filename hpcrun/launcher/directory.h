// Chooses and makes the measurement directory, so that two runs are never mixed unasked.
#pragma once

#include "libcommon/messages/error.h"

#include <limits.h>

struct directory {
    char path[PATH_MAX];  // absolute
    char shown[PATH_MAX]; // as the user would type it
    char run[48];         // the same for all ranks of this launch, and for no other that is there
};

// `requested` is added to. If it is NULL, the ranks of a launch agree on a directory of their own,
// named after `program`.
bool directory_prepare(const char *requested, const char *program, struct directory *directory,
                       struct error *err);
