// The source files that contexts name, and their copies in the database.
#pragma once

#include "hpcmerge/common/warnings.h"
#include "hpcmerge/contexts/modules.h"
#include "libcommon/base/io/cleanup.h"

struct sources *sources_new(const struct settings *settings);
void sources_free(struct sources *sources);
DEFINE_OWNER(sources, sources_free)

// What sources_add returned for `file`, or else `file`.
const char *sources_name(const struct sources *sources, const char *file);

// The name in the database of a scope's `file`: after -R, absolute if it can be found, and without
// "." and "..". `file` must outlive `sources`, and a logical frame's has no structure.
// It lives as long as `sources`, and equal names are the same pointer.
const char *sources_add(struct sources *sources, const struct known_module *known,
                        const struct structure *structure, const char *file);

struct source_copying {
    const char *database; // as it is being written
    const char *replaced; // where it will stand; an older one may be there
    bool replaces_same_runs;
    struct warnings *warnings;
    GPtrArray *awaited; // gains the sources that are missing
};

// Copies those that can be read, and returns the set of their names. Its lines could be shown with
// the wrong costs, so a file that is not the one that was compiled is left out. Only a checksum
// counts if -R names its place, or the replaced database has a copy for the same build or runs.
GHashTable *sources_copy(const struct sources *sources, const struct source_copying *copying,
                         struct error *err);
