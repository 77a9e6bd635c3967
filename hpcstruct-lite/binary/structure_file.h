// Makes the structure file of one binary, from the cache or by analysis.
#pragma once

#include "libcommon/binary/binary.h"

#include <glib.h>

struct structure_order {
    const struct binary *binary;
    const char *filed_under;      // the path by which measurements know the binary
    const GArray *elf_addrs;      // as for analysis_run; what goes through a cache is always whole
    const char *cache;            // or NULL
    const char *output;           // "-" is stdout
    const char *measurement_file; // that `elf_addrs` come from, or NULL
    // Of samples and their direct callers, for the loop file beside `output`; NULL for none.
    const GArray *sampled;
    bool has_structure; // only the loop file is wanted
};

// Trouble with the debug information or the cache is only a warning.
bool structure_file_make(const struct structure_order *order, struct error *err);
