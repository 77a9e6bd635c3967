// Unites the modules' loop files into the database's, and says which of their instructions each
// call stands for.
#pragma once

#include "hpcmerge/contexts/sources.h"

struct merged_loops {
    struct loop_writer *writer;
    GArray *instructions; // of struct instruction_weight, without metric and weight
};

// After the contexts have their labels. Returns each call's instruction or NO_KEY; free that with
// g_free. Machine code is as telling as its source, so it is left out `without_code`.
uint32_t *merged_loops_gather(struct merged_loops *merged, const struct modules *modules,
                              const struct sources *sources, const struct key_table *calls,
                              const struct sites *sites, bool without_code);
// Accepts a zeroed struct.
void merged_loops_clear(struct merged_loops *merged);
