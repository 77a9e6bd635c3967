// Where the database goes, and whether what is there may be reused or replaced. It is written in a
// hidden folder beside that place and then renamed, so it appears whole or not at all.
#pragma once

#include "hpcmerge/destination/state.h"

struct destination {
    const struct settings *settings;
    char *path;         // as it is printed
    char *target;       // the same, with a symbolic link followed
    char *scratch;      // absolute; NULL if the database at `path` is current
    mode_t usual_mode;  // of a new folder in that place
    struct state state; // of a default database; otherwise zero
};

// `inputs` must outlive the result.
struct destination *destination_open(const struct settings *settings, const GPtrArray *operands,
                                     const struct inputs *inputs, struct error *err);
// Removes what was not published.
void destination_free(struct destination *destination);
DEFINE_OWNER(destination, destination_free)

// `awaited` is as for state_record.
bool destination_publish(struct destination *destination, struct audience audience,
                         const GPtrArray *awaited, struct error *err);
