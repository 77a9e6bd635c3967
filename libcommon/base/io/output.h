// An output file that appears whole or not at all.
#pragma once

#include "libcommon/base/io/permissions.h"
#include "libcommon/messages/error.h"

#include <stdio.h>

struct output {
    FILE *stream;
    char *path, *scratch_path;
};

// NULL and "-" are stdout. A device or a pipe is written directly, a symbolic link through.
// The file is for `audience`, and no more readable than one that it replaces.
bool output_open_for(struct output *out, const char *path, struct audience audience,
                     struct error *err);
// For stdout, and for a file in a folder that guards it.
bool output_open(struct output *out, const char *path, struct error *err);
// Reports any write that failed, or else puts the file in place.
bool output_commit(struct output *out, struct error *err);
// Drops what was not committed. Accepts a zeroed struct: declare it with AUTO(output_close).
void output_close(struct output *out);
