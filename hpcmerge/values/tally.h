// How many values each profile and each context has. That fixes the place of every value in
// profile.db and cct.db, so that threads and ranks can then write without waiting for each other.
#pragma once

#include "hpcmerge/values/plan.h"
#include "libcommon/formats/database/writer/rows.h"

struct tally {
    struct rows_size *profiles;
    uint64_t *values, *own_values; // by context: of all ranks' profiles, and of this rank's
    uint64_t *ids;                 // for each context, `id_words` of bits: the value ids it has
    uint32_t id_words;
};

// Collective.
bool tally_values(const struct plan *plan, struct tally *tally, struct error *err);
// Frees the counts by context, and keeps those by profile.
void tally_keep_profiles(struct tally *tally);
// Accepts a zeroed struct.
void tally_clear(struct tally *tally);

uint32_t tally_id_count(const struct tally *tally, uint32_t context);
