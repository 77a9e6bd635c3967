// Finds the rest of hpclite from the running tool's own file, so that the tree can be moved.
#pragma once

#include "libcommon/messages/error.h"

#include <limits.h>

// The absolute path of `relative` below the prefix: "bin/hpcmerge", "lib/hpclite/libhpcrun.so" or
// "share/hpclite/viewer". Fails if nothing is there.
bool installation_find(const char *relative, char path[static PATH_MAX], struct error *err);
