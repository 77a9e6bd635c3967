// Finds a source that the debug information names by a relative path, as it does after
// -ffile-prefix-map=$PWD=. The folder that it was relative to is recorded nowhere.
#pragma once

#include "hpcmerge/contexts/modules.h"

// Looks in the binary's folder, in those above it, and in the folder where the program ran. NULL if
// there is no such file, or there are different ones that could be it. Free with g_free.
char *relative_source_find(const char *relative, const struct known_module *known,
                           const struct source_identity *identity);
