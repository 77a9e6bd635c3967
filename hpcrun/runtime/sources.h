// Calls the hooks of the sources that this run uses.
#pragma once

#include "hpcrun/state/source.h"

#include <stddef.h>

// Ended by NULL.
extern const struct source *active_sources[SOURCE_COUNT + 1];

#define SOURCES_CALL(hook, ...)                                                                    \
    for (const struct source **source = active_sources; *source; source++)                         \
        if ((*source)->hook)                                                                       \
    (*source)->hook(__VA_ARGS__)

void sources_start(const struct event_list *events);
