// The values of a rank's profiles, set aside in one nameless file until the contexts have their
// numbers. Traces are only counted: to read them again is cheaper than to copy them, and since a
// running job only adds to them, the count keeps the snapshot.
#pragma once

#include "libcommon/base/io/cleanup.h"
#include "libcommon/base/io/shared_file.h"
#include "libcommon/formats/database/keyed_values.h"
#include "libcommon/formats/measurement/measurement.h"

// From `at` lie its measured_values, which name surveyed calls and metrics; then, if it has a
// trace, the call of each of its nodes; then its keyed_values, with surveyed calls and keys.
struct spooled_profile {
    uint64_t at, value_count, node_count, keyed_count;
    uint64_t trace_length; // in the database
    uint64_t measured_trace_length;
    uint64_t derived_at, derived_count; // more measured_values, with contexts and final metrics
};

// An input with traces. Its profiles follow each other in the spool.
struct traced_file {
    uint32_t input; // its number among the inputs of all ranks
    uint32_t first_profile, profile_count;
};

struct spool {
    struct shared_file file;
    _Atomic uint64_t size;
    GArray *profiles;     // of struct spooled_profile, numbered as in the survey
    GArray *traced_files; // of struct traced_file
};

struct spool *spool_new(const char *folder, struct error *err);
void spool_free(struct spool *spool);
DEFINE_OWNER(spool, spool_free)

// Sets room aside for a profile, and fills in all of `place` but `trace_length`, which it needs.
// Any thread may call this.
void spool_reserve(struct spool *spool, const struct measured_profile *profile,
                   struct spooled_profile *place);
void spool_add_file(struct spool *spool, uint32_t input, const struct spooled_profile *profiles,
                    uint32_t count);
// Gives a profile the values that were derived from the traces, from `size` bytes of another file.
void spool_add_derived(struct spool *spool, uint32_t index, struct shared_file *from, uint64_t at,
                       uint64_t size);

static inline const struct spooled_profile *spool_profile(const struct spool *spool, uint32_t index)
{
    return &g_array_index(spool->profiles, struct spooled_profile, index);
}

static inline uint64_t spooled_nodes_at(const struct spooled_profile *profile)
{
    return profile->at + profile->value_count * sizeof(struct measured_value);
}

static inline uint64_t spooled_keyed_at(const struct spooled_profile *profile)
{
    return spooled_nodes_at(profile) + profile->node_count * sizeof(uint32_t);
}
