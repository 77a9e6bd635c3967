// What a default database was made from, so that it can be reused for as long as that is unchanged.
// It is kept in the database: a digest of names, sizes and times, then the paths of awaited files.
#pragma once

#include "hpcmerge/common/inputs.h"
#include "hpcmerge/common/settings.h"

#define STATE_FILE "measurements.state"

// A digest of the options and the measurements. Take it before reading them. Free with g_free.
char *state_of_inputs(const struct settings *settings, const struct inputs *inputs);

struct state {
    const char *of_inputs;
    const GPtrArray *folders; // their structure files count too, as they are after the merge
};

// `awaited` are the other files that count, or NULL if the database is never to be reused.
bool state_record(const struct state *state, const GPtrArray *awaited, const char *database,
                  struct error *err);
bool state_is_current(const struct state *state, const char *database);
