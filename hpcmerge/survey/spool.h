// The values and traces of a rank's profiles, set aside in one nameless file until the contexts
// have their numbers. So each measurement is read only once, and a running job gives one snapshot.
#pragma once

#include "libcommon/database/layout.h"
#include "libcommon/io/cleanup.h"
#include "libcommon/io/shared_file.h"
#include "libcommon/measurement/measurement.h"

// From `at` lie its measured_values, which name surveyed calls and metrics; then the call of each
// of its nodes; then its stored_trace_events, which name nodes.
struct spooled_profile {
    uint64_t at, value_count, node_count;
    uint64_t trace_length, first_ns, last_ns;
};

struct spool {
    struct shared_file file;
    _Atomic uint64_t size;
    GArray *profiles; // of struct spooled_profile, numbered as in the survey
};

struct spool *spool_new(const char *folder, struct error *err);
void spool_free(struct spool *spool);
DEFINE_OWNER(spool, spool_free)

// Finds a place for a profile with a trace of at most `trace_length` records, which is still empty.
// Any thread may call this.
struct spooled_profile spool_reserve(struct spool *spool, const struct measured_profile *profile,
                                     uint64_t trace_length);

static inline const struct spooled_profile *spool_profile(const struct spool *spool, uint32_t index)
{
    return &g_array_index(spool->profiles, struct spooled_profile, index);
}

static inline uint64_t spooled_nodes_at(const struct spooled_profile *profile)
{
    return profile->at + profile->value_count * sizeof(struct measured_value);
}

static inline uint64_t spooled_event_at(const struct spooled_profile *profile, uint64_t event)
{
    return spooled_nodes_at(profile) + profile->node_count * sizeof(uint32_t) +
           event * sizeof(struct stored_trace_event);
}
