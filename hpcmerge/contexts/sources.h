// The source files that contexts name, and their copies in the database.
#pragma once

#include "hpcmerge/warnings.h"
#include "libcommon/io/cleanup.h"

struct sources *sources_new(const struct settings *settings);
void sources_free(struct sources *sources);
DEFINE_OWNER(sources, sources_free)

// The name in the database of a file that a structure names: after -R, and without "." and "..".
// It lives as long as `sources`, and equal names are the same pointer.
const char *sources_add(struct sources *sources, const char *file);

// Copies those that can be read, and returns the set of their names. Its lines would be shown with
// the wrong costs, so a file edited after `run_start_ns` is left out, unless -R names its place.
GHashTable *sources_copy(const struct sources *sources, const char *database, int64_t run_start_ns,
                         struct warnings *warnings, struct error *err);
