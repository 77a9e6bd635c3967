// What a merge could not do as asked. It is printed, and kept in run.json for later readers.
#pragma once

#include "hpcmerge/common/settings.h"

struct warnings {
    GPtrArray *texts;
    bool quiet;
};

struct warnings warnings_new(const struct settings *settings);
void warnings_clear(struct warnings *warnings);

PRINTF_LIKE(2) void warnings_add(struct warnings *warnings, const char *format, ...);
// Sorts `texts`, adds the first of them, and counts the others as "N more `what`".
void warnings_add_some(struct warnings *warnings, GPtrArray *texts, const char *what);
