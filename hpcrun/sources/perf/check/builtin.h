// perf's usual names, which hpcrun knows without asking a library.
#pragma once

#include <stdint.h>

struct builtin_event {
    const char *name, *alias;
    uint32_t perf_type;
    uint64_t perf_config;
    const char *help;
};

// Ended by a row without a name.
extern const struct builtin_event builtin_events[];

// The row with this name or alias, or NULL. Like libpfm4's, these names may be in any case.
const struct builtin_event *builtin_event_find(const char *name);
