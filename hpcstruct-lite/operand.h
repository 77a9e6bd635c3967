// What hpcstruct-lite does with one operand, a binary or measurements.
#pragma once

#include "libcommon/messages/error.h"

#include <glib.h>

struct operand_options {
    const char *output, *cache; // or NULL
    GPtrArray *replacements;    // the rules of -R
    bool quiet;
};

// Refuses options that cannot go with these operands, and outputs that would replace one of them
// or each other.
bool operands_check(const GPtrArray *paths, const struct operand_options *options,
                    struct error *err);

// Returns the path to print for the next stage, which is empty if the result went to stdout.
// Free with g_free.
char *operand_process(const char *path, const struct operand_options *options, struct error *err);
