#include "hpcmerge/merge.h"

#include "hpcmerge/common/phase.h"
#include "hpcmerge/description.h"
#include "hpcmerge/destination/destination.h"
#include "hpcmerge/destination/sync.h"
#include "hpcmerge/survey/clocks.h"
#include "hpcmerge/survey/intake.h"
#include "hpcmerge/survey/reduction.h"
#include "hpcmerge/values/blame_values.h"
#include "hpcmerge/values/keyed.h"
#include "hpcmerge/values/loops.h"
#include "hpcmerge/values/traces.h"
#include "hpcmerge/values/values.h"
#include "libcommon/formats/database/run.h"
#include "libcommon/messages/message.h"

static bool make_plan(struct plan *plan, const struct inputs *inputs,
                      struct description *description, struct error *err)
{
    OWNED(survey) survey = survey_new();
    plan->spool = spool_new(plan->folder, err);
    if (!ranks_agree(plan->spool && intake_run(plan->settings, inputs, survey, plan->spool, err),
                     err))
        return false;
    g_autoptr(GArray) branches = reduction_gather(survey);
    if (ranks_self() == 0) {
        clocks_align(survey);
        blame_add_metrics(survey, plan);
    }
    if (!ranks_agree(ranks_self() != 0 || description_write(description, plan, inputs, survey, err),
                     err))
        return false;
    reduction_hand_down(branches, &plan->numbering);
    plan_share(plan);
    return true;
}

static bool write_database(const struct settings *settings, const struct inputs *inputs,
                           const char *folder, struct description *description, struct error *err)
{
    AUTO(plan_clear) struct plan plan = {.settings = settings, .folder = folder};
    return make_plan(&plan, inputs, description, err) && traces_write(&plan, inputs, err) &&
           blame_write(&plan, err) && keyed_write(&plan, description->key_names, err) &&
           loops_write(&plan, &description->loops, description->units, err) &&
           values_write(&plan, description->tuples, err);
}

// Rank 0 syncs all when it publishes. The others have written only the files at the top.
static bool sync_shared_files(const char *folder, struct error *err)
{
    return ranks_agree(ranks_self() == 0 || sync_if_remote(folder, 1, err), err);
}

static void repeat_warnings(const char *database)
{
    struct error ignored;
    OWNED(run) run = run_load(database, &ignored);
    for (size_t i = 0; run && i < run->warning_count; i++)
        message_warn("%s", run->warnings[i]);
}

static bool conclude(struct destination *destination, const struct description *description,
                     char **database, struct error *err)
{
    if (destination->settings->dry_run)
        return true;
    if (!destination->scratch && !destination->settings->quiet)
        repeat_warnings(destination->path);
    const GPtrArray *awaited = description->is_provisional ? NULL : description->awaited;
    if (destination->scratch &&
        !destination_publish(destination, description->audience, awaited, err))
        return false;
    *database = g_strdup(destination->path);
    return true;
}

static bool run_phases(const struct settings *settings, const GPtrArray *operands, char **database,
                       struct error *err)
{
    bool leads = ranks_self() == 0;
    phase_begin(settings, "listing measurements", 0);
    OWNED(inputs) inputs = leads ? inputs_list(operands, err) : NULL;
    OWNED(destination)
    destination = inputs ? destination_open(settings, operands, inputs, err) : NULL;
    if (!ranks_agree(!leads || destination, err))
        return false;
    char folder[PATH_MAX] = "";
    if (destination && destination->scratch)
        g_strlcpy(folder, destination->scratch, sizeof folder);
    ranks_broadcast(folder, sizeof folder);

    AUTO(description_clear)
    struct description description = {.replaced = destination ? destination->target : NULL};
    if (*folder) {
        inputs_share_out(&inputs);
        bool written = write_database(settings, inputs, folder, &description, err);
        ranks_agree(true, err); // NFS cannot remove the folder while a rank has a file open in it.
        if (!written || !sync_shared_files(folder, err))
            return false;
    }
    phase_begin(settings, "finishing", 0);
    return ranks_agree(!destination || conclude(destination, &description, database, err), err);
}

bool merge(const struct settings *settings, const GPtrArray *operands, char **database,
           struct error *err)
{
    bool merged = run_phases(settings, operands, database, err);
    phase_end(settings);
    return merged;
}
