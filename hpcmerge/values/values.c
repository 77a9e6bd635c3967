#include "hpcmerge/values/values.h"

#include "hpcmerge/common/order.h"
#include "hpcmerge/common/phase.h"
#include "hpcmerge/values/propagate.h"
#include "hpcmerge/values/transpose.h"
#include "libcommon/formats/database/writer/profile_writer.h"
#include "libcommon/messages/progress.h"

#include <fcntl.h>

static void reverse(struct rows *rows)
{
    for (uint64_t row = 0; row < rows->size.contexts; row++)
        rows->index[row].first_value = rows->size.values - rows_end(rows, row);
    REVERSE(rows->index, rows->size.contexts);
    REVERSE(rows->values, rows->size.values);
}

// Working a profile's values out again is cheaper than keeping them from the tally.
static bool write_profiles(const struct plan *plan, const struct tally *tally, struct spill *spill,
                           struct error *err)
{
    phase_begin(plan->settings, "writing profiles", plan->spool->profiles->len);
    g_autofree uint64_t *offsets = profile_offsets(tally->profiles, plan->profile_count);
    AUTO(shared_file_close) struct shared_file file = {0};
    if (!plan_create_file(plan, DB_PROFILE_FILE, offsets[plan->profile_count], &file, err))
        return false;
#pragma omp parallel num_threads(plan_profile_jobs(plan))
    {
        OWNED(propagator) propagator = propagator_new(plan);
        OWNED(spiller) spiller = spiller_new(spill);
#pragma omp for schedule(dynamic) nowait
        for (uint32_t i = 0; i < plan->spool->profiles->len; i++) {
            if (file.failure || spill->file.failure)
                continue;
            struct rows *rows = propagate(propagator, i);
            reverse(rows);
            profile_write_rows(&file, rows, offsets[plan->numbering.profile[i]]);
            spiller_add(spiller, plan->numbering.profile[i] + 1, rows);
            progress_advance(1);
        }
    }
    return ranks_agree(shared_file_check(&plan->spool->file, err) && shared_file_finish(&file, err),
                       err);
}

static bool write_summary(const struct plan *plan, const struct tally *tally,
                          const struct rows *summary, const GString *tuples, struct error *err)
{
    g_autofree char *path = g_build_filename(plan->folder, DB_PROFILE_FILE, NULL);
    AUTO(shared_file_close) struct shared_file file = {0};
    if (!shared_file_open(&file, path, O_WRONLY, err))
        return false;
    profile_write_rest(&file, tally->profiles, plan->profile_count, summary, tuples);
    return shared_file_finish(&file, err);
}

bool values_write(struct plan *plan, const GString *tuples, struct error *err)
{
    AUTO(tally_clear) struct tally tally = {0};
    if (!tally_values(plan, &tally, err))
        return false;
    OWNED(spill) spill = spill_new(plan, &tally, err);
    if (!spill || !write_profiles(plan, &tally, spill, err))
        return false;
    plan_clear(plan);
    tally_keep_profiles(&tally);
    AUTO(rows_clear) struct rows summary = {0};
    return transpose(plan, spill, &summary, err) &&
           ranks_agree(ranks_self() != 0 || write_summary(plan, &tally, &summary, tuples, err),
                       err);
}
