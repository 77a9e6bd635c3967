// Rank 0's part between reading and writing the values: it names and numbers all that the survey
// holds, and writes the files that describe it (meta.db, the columns, the sources and run.json).
#pragma once

#include "hpcmerge/common/inputs.h"
#include "hpcmerge/contexts/loops.h"
#include "hpcmerge/values/plan.h"

struct description {
    const char *replaced;     // set by the caller: where the database will stand
    struct audience audience; // of all that it is made from, but the sources
    GString *tuples;
    GPtrArray *key_names;
    struct merged_loops loops;
    enum metric_unit *units; // by metric
    // A default database is made again when one of these files appears or changes.
    GPtrArray *awaited;
    // It is never reused, since its job may still be running or hpcstruct-lite has failed.
    bool is_provisional;
};

// Fills in the plan's numbering, and all of it that comes from rank 0.
bool description_write(struct description *description, struct plan *plan,
                       const struct inputs *inputs, const struct survey *survey, struct error *err);
// Accepts a zeroed struct.
void description_clear(struct description *description);
