// Brings the structure files of a measurement directory up to date with its samples.
#pragma once

#include "libcommon/messages/error.h"

#include <glib.h>

struct directory_options {
    const char *folder;            // for new files, in place of the directory's own; or NULL
    const char *cache;             // or NULL
    const GPtrArray *replacements; // say where binaries have moved
    bool quiet; // no warnings about binaries that are missing or cannot be verified
};

// `operand` is the directory, or one measurement file in it.
bool directory_update(const char *operand, const struct directory_options *options,
                      struct error *err);
