// What every rank needs in order to write its part of the values and traces.
#pragma once

#include "hpcmerge/common/settings.h"
#include "hpcmerge/survey/spool.h"
#include "hpcmerge/survey/survey.h"
#include "libcommon/formats/database/writer/metrics.h"

enum { SPOOL_BYTES_PER_JOB = 32 << 10 };

enum nesting { NESTING_CALL, NESTING_LINE, NESTING_LOOP };

struct plan {
    const struct settings *settings;
    const char *folder; // the database, as it is being written
    struct spool *spool;
    struct numbering numbering;

    // These come from rank 0.
    struct metric_list metrics; // without entries
    uint32_t context_count, profile_count;
    bool traced;
    struct {
        uint32_t caused, late_wait; // their numbers in the database, or NO_KEY
    } blame_metrics;
    uint32_t *parent; // by context; contexts are in preorder
    uint8_t *nesting;
    int64_t *clock_offsets_ns; // by profile; see process_facts
};

// Collective: copies what comes from rank 0 to the others.
void plan_share(struct plan *plan);
// Frees the spool and the arrays. The counts stay.
void plan_clear(struct plan *plan);

// Collective: makes a file of the database, and opens it for writing on every rank.
bool plan_create_file(const struct plan *plan, const char *name, uint64_t size,
                      struct shared_file *file, struct error *err);

static inline uint32_t plan_id_count(const struct plan *plan)
{
    return plan->metrics.count * VALUE_SCOPE_COUNT;
}

// For work on each of this rank's profiles.
static inline int plan_profile_jobs(const struct plan *plan)
{
    return settings_jobs_for(
        plan->settings, MIN(plan->spool->profiles->len, plan->spool->size / SPOOL_BYTES_PER_JOB));
}
