#include "hpcmerge/values/blame_values.h"

#include "hpcmerge/common/phase.h"
#include "libcommon/analysis/views/blame.h"
#include "libcommon/messages/progress.h"

#include <fcntl.h>

#define SCRATCH_FILE "blame"

static uint32_t add_metric(struct survey *survey, const char *name, const char *description,
                           enum metric_role role)
{
    struct surveyed_metric metric = {
        {name, description, {.unit = UNIT_SECONDS, .role = role}, false},
        .position = UINT32_MAX - METRIC_ROLE_COUNT + role};
    return survey_add_metric(survey, &metric);
}

void blame_add_metrics(struct survey *survey, struct plan *plan)
{
    uint32_t threads = 0;
    int32_t rank = NO_RANK;
    bool has_ranks = false;
    for (uint32_t i = 0; i < survey->profiles->len; i++) {
        const struct surveyed_profile *profile = survey_profile(survey, i);
        const struct surveyed_process *process = survey_process(survey, profile->process);
        if (!process->traced || !process->facts.grid_step_ns || !profile->facts.samples ||
            profile->kind != PROFILE_THREAD)
            continue;
        threads++;
        rank = rank == NO_RANK ? process->facts.rank : rank;
        has_ranks |= process->facts.rank != NO_RANK && process->facts.rank != rank;
    }
    plan->blame_metrics.caused = plan->blame_metrics.late_wait = NO_KEY;
    if (threads > 1)
        plan->blame_metrics.caused = add_metric(
            survey, "Waiting Caused (sec)",
            "Time that other ranks or threads waited while this code ran", METRIC_WAITING_CAUSED);
    if (has_ranks)
        plan->blame_metrics.late_wait =
            add_metric(survey, "MPI Late Wait (sec)",
                       "Time in MPI while another rank was still working", METRIC_LATE_WAIT);
}

// The hosts of this rank. Only one thread charges a profile.
struct collection {
    const struct plan *plan;
    const struct database *db;
    GArray **values; // by profile; NULL where there are none
};

static void add_value(struct collection *collection, const struct blame_charge *charge,
                      uint32_t metric, double amount)
{
    GArray **values = &collection->values[charge->profile];
    if (amount == 0 || metric == NO_KEY)
        return;
    if (!*values)
        *values = g_array_new(false, false, sizeof(struct measured_value));
    struct measured_value value = {collection->db->contexts[charge->context].id, metric, amount};
    g_array_append_val(*values, value);
}

static void take_charge(const struct blame_charge *charge, void *closure)
{
    struct collection *collection = closure;
    add_value(collection, charge, collection->plan->blame_metrics.caused, charge->caused);
    if (charge->kind == BLAME_RANKS)
        add_value(collection, charge, collection->plan->blame_metrics.late_wait, charge->waited);
}

static void collect(struct collection *collection)
{
    OWNED(blame) blame = blame_new(collection->db, (struct blame_request){.frees_pages = true});
    uint32_t hosts = blame_host_count(blame), first = ranks_self(), stride = ranks_count();
    const struct settings *settings = collection->plan->settings;
    phase_begin(settings, "charging waiting to its causes", hosts / stride);
#pragma omp parallel for schedule(dynamic) num_threads(settings_jobs_for(settings, hosts / stride))
    for (uint32_t host = first; host < hosts; host += stride)
        blame_count_host(blame, host);
    size_t count;
    uint64_t *tallies = blame_tallies(blame, &count);
    ranks_reduce(tallies, count, RANKS_SUM);
#pragma omp parallel for schedule(dynamic) num_threads(settings_jobs_for(settings, hosts / stride))
    for (uint32_t host = first; host < hosts; host += stride) {
        blame_charge_host(blame, host, take_charge, collection, &(struct blame_totals){0});
        progress_advance(1);
    }
}

// Ranks share out hosts here and files elsewhere, so the values reach their profiles through a
// file.
static bool hand_over(struct plan *plan, GArray *const *values, struct error *err)
{
    g_autofree uint64_t *offsets = g_new0(uint64_t, plan->profile_count + 1);
    for (uint32_t i = 0; i < plan->profile_count; i++)
        offsets[i + 1] = values[i] ? values[i]->len * sizeof(struct measured_value) : 0;
    ranks_reduce(offsets, plan->profile_count + 1, RANKS_SUM);
    for (uint32_t i = 0; i < plan->profile_count; i++)
        offsets[i + 1] += offsets[i];
    AUTO(shared_file_close) struct shared_file file = {0};
    if (!plan_create_file(plan, SCRATCH_FILE, offsets[plan->profile_count], &file, err))
        return false;
    for (uint32_t i = 0; i < plan->profile_count; i++)
        if (values[i])
            shared_file_write(&file, values[i]->data, offsets[i + 1] - offsets[i], offsets[i]);
    g_autofree char *path = g_build_filename(plan->folder, SCRATCH_FILE, NULL);
    AUTO(shared_file_close) struct shared_file all = {0};
    bool is_open = ranks_agree(shared_file_finish(&file, err), err) &&
                   shared_file_open(&all, path, O_RDONLY, err);
    for (uint32_t i = 0; is_open && i < plan->spool->profiles->len; i++) {
        const uint64_t *range = &offsets[plan->numbering.profile[i]];
        spool_add_derived(plan->spool, i, &all, range[0], range[1] - range[0]);
    }
    bool is_done = ranks_agree(is_open && shared_file_finish(&all, err), err);
    if (ranks_self() == 0)
        unlink(path);
    return is_done;
}

bool blame_write(struct plan *plan, struct error *err)
{
    if (plan->blame_metrics.caused == NO_KEY)
        return true;
    OWNED(database) db = database_open_traces(plan->folder, err);
    if (!ranks_agree(db, err))
        return false;
    struct collection collection = {plan, db, g_new0(GArray *, plan->profile_count)};
    collect(&collection);
    bool is_done = hand_over(plan, collection.values, err);
    for (uint32_t i = 0; i < plan->profile_count; i++)
        g_clear_pointer(&collection.values[i], g_array_unref);
    g_free(collection.values);
    return is_done;
}
