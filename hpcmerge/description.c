#include "hpcmerge/description.h"

#include "hpcmerge/common/order.h"
#include "hpcmerge/common/phase.h"
#include "hpcmerge/contexts/tree.h"
#include "hpcmerge/survey/check.h"
#include "hpcmerge/threads/run_facts.h"
#include "hpcmerge/threads/tuples.h"
#include "hpcmerge/values/keyed.h"
#include "libcommon/binary/debuginfod.h"
#include "libcommon/formats/database/writer/columns_writer.h"
#include "libcommon/messages/message.h"

// A process that was heard from this recently, and has no recorded end, may still be running.
#define RECENT_NS (60 * INT64_C(1000000000))

struct describer {
    struct description *description;
    struct plan *plan;
    const struct inputs *inputs;
    const struct survey *survey;
    struct warnings warnings;
    struct roster roster;
    struct metric_entry *metrics;
};

static void describer_clear(struct describer *describer)
{
    warnings_clear(&describer->warnings);
    roster_clear(&describer->roster);
    g_free(describer->metrics);
}

// Reports show the first metric unless told otherwise, so the order of the events is kept.
static int compare_metrics(const void *left, const void *right, void *unused)
{
    (void)unused;
    const struct surveyed_metric *a = left, *b = right;
    return COMPARE(a->position, b->position) ?: strcmp(a->metric.name, b->metric.name);
}

static void number_metrics(struct describer *describer)
{
    struct plan *plan = describer->plan;
    uint32_t count = describer->survey->metrics->len;
    g_autofree uint32_t *order = order_of(describer->survey->metrics, compare_metrics, NULL);
    plan->metrics =
        (struct metric_list){NULL, count, plan->settings->spread, plan->settings->extrema};
    plan->numbering.metric = g_new(uint32_t, count);
    describer->metrics = g_new(struct metric_entry, count);
    describer->description->units = g_new(enum metric_unit, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct measured_metric *metric = &survey_metric(describer->survey, order[i])->metric;
        describer->metrics[i] =
            (struct metric_entry){metric->name, metric->description, metric->hidden};
        describer->description->units[i] = metric->facts.unit;
        plan->numbering.metric[order[i]] = i;
    }
}

static void number_profiles(struct describer *describer)
{
    struct plan *plan = describer->plan;
    describer->roster = roster_of(describer->survey);
    plan->profile_count = describer->survey->profiles->len;
    plan->numbering.profile = g_new(uint32_t, plan->profile_count);
    plan->clock_offsets_ns = g_new(int64_t, plan->profile_count);
    for (uint32_t i = 0; i < plan->profile_count; i++) {
        uint32_t surveyed = describer->roster.order[i];
        uint32_t process = survey_profile(describer->survey, surveyed)->process;
        plan->numbering.profile[surveyed] = i;
        plan->clock_offsets_ns[i] =
            survey_process(describer->survey, process)->facts.clock_offset_ns;
    }
    for (uint32_t i = 0; i < describer->survey->processes->len; i++)
        plan->traced |= survey_process(describer->survey, i)->traced;
}

static void hand_over_shape(struct plan *plan, struct context_tree *tree)
{
    plan->context_count = tree->count;
    plan->parent = g_steal_pointer(&tree->parent);
    plan->nesting = g_new0(uint8_t, tree->count);
    static const uint8_t nesting_of[DB_INSTRUCTION + 1] = {
        [DB_LOOP] = NESTING_LOOP, [DB_LINE] = NESTING_LINE};
    for (uint32_t id = 1; id < tree->count; id++)
        plan->nesting[id] = nesting_of[tree->labels[tree->label[id]].type];
}

// A process that writes through a mapping need not change its file's size or time. One that has
// only just started has a file that cannot be read yet.
static bool may_still_grow(const struct describer *describer, const struct run *run)
{
    int64_t recently_ns = g_get_real_time() * 1000 - RECENT_NS;
    bool may_grow =
        describer->survey->damage->len && describer->inputs->last_change_ns > recently_ns;
    for (const struct process_facts *process = run->processes;
         process < run->processes + run->process_count; process++)
        may_grow |= process->end == END_RUNNING ||
                    (process->end == END_UNRECORDED && process->end_ns > recently_ns);
    return may_grow;
}

static void remark_on(const struct run *run)
{
    size_t running = 0;
    for (size_t i = 0; i < run->process_count; i++)
        running += run->processes[i].end == END_RUNNING;
    if (running)
        message_note("%zu of %zu processes still running; this is the profile so far", running,
                     run->process_count);
    if (run->launch_count > 1)
        message_note("these measurements hold %zu runs, which are added together",
                     run->launch_count);
}

// Compares the runs themselves, since copying to another machine changes the times of files.
static bool holds_same_runs(const char *database, const GArray *launches)
{
    struct error ignored;
    OWNED(run) run = run_load(database, &ignored);
    bool same = run && run->launch_count == launches->len;
    for (guint i = 0; same && i < launches->len; i++) {
        const struct run_launch *launch = &g_array_index(launches, struct run_launch, i);
        same = launch->start_ns && launch->start_ns == run->launches[i].start_ns &&
               strcmp(launch->run, run->launches[i].run) == 0;
    }
    return same;
}

static bool write_meta(struct describer *describer, const struct context_tree *tree,
                       const struct sources *sources, struct error *err)
{
    const struct plan *plan = describer->plan;
    g_autoptr(GHashTable) copied = NULL;
    if (!plan->settings->no_source) {
        const char *replaced = describer->description->replaced;
        struct source_copying copying = {plan->folder, replaced,
                                         holds_same_runs(replaced, describer->roster.launches),
                                         &describer->warnings, describer->description->awaited};
        copied = sources_copy(sources, &copying, err);
        if (!copied)
            return false;
    }
    struct metric_list metrics = plan->metrics;
    metrics.entries = describer->metrics;
    struct meta_contents contents = {
        plan->settings->title ?: roster_process(&describer->roster, 0)->facts.program,
        "Merged by hpclite " HPCLITE_VERSION ".", &metrics, tree, copied};
    return meta_write(&contents, plan->folder, err) && columns_write(&metrics, plan->folder, err);
}

static bool describe_contexts(struct describer *describer, struct error *err)
{
    struct plan *plan = describer->plan;
    const struct survey *survey = describer->survey;
    phase_begin(plan->settings, "finding structure", 0);
    AUTO(sites_clear) struct sites sites = sites_of(&survey->calls);
    keyed_add_sites(survey, &sites);
    OWNED(modules) modules = modules_study(plan->settings, describer->inputs, survey, &sites, err);
    if (!modules)
        return false;
    describer->description->audience = describer->inputs->audience;
    modules_narrow(modules, &describer->description->audience);
    if (!modules_report(modules, &describer->warnings, describer->description->awaited))
        describer->description->is_provisional = true;

    phase_begin(plan->settings, "naming contexts", 0);
    describer->description->key_names = keyed_names_of(survey, modules, &plan->numbering);
    OWNED(sources) sources = sources_new(plan->settings);
    OWNED(labeller) labeller = labeller_new(&sites, modules, sources);
    AUTO(context_tree_clear) struct context_tree tree = {0};
    plan->numbering.context_of_call = context_tree_build(&tree, &survey->calls, &sites, labeller);
    plan->numbering.instruction_of_call =
        merged_loops_gather(&describer->description->loops, modules, sources, &survey->calls,
                            &sites, plan->settings->no_source);
    if (!write_meta(describer, &tree, sources, err))
        return false;
    hand_over_shape(plan, &tree);
    return true;
}

static bool describe_run(struct describer *describer, struct error *err)
{
    const struct plan *plan = describer->plan;
    phase_begin(plan->settings, "describing threads", 0);
    describer->description->tuples = tuples_of(describer->survey, &describer->roster);
    OWNED(run)
    run = run_facts_of(describer->survey, &describer->roster, &plan->numbering,
                       describer->warnings.texts);
    if (!plan->settings->quiet)
        remark_on(run);
    describer->description->is_provisional |=
        may_still_grow(describer, run) || debuginfod_has_failed();
    return run_write(run, plan->folder, err);
}

bool description_write(struct description *description, struct plan *plan,
                       const struct inputs *inputs, const struct survey *survey, struct error *err)
{
    AUTO(describer_clear)
    struct describer describer = {description, plan, inputs, survey,
                                  .warnings = warnings_new(plan->settings)};
    description->awaited = g_ptr_array_new_with_free_func(g_free);
    if (!survey_check(plan->settings, inputs, survey, &describer.warnings, err))
        return false;
    number_metrics(&describer);
    number_profiles(&describer);
    return describe_contexts(&describer, err) && describe_run(&describer, err);
}

void description_clear(struct description *description)
{
    if (description->tuples)
        g_string_free(description->tuples, TRUE);
    merged_loops_clear(&description->loops);
    g_free(description->units);
    g_clear_pointer(&description->key_names, g_ptr_array_unref);
    g_clear_pointer(&description->awaited, g_ptr_array_unref);
}
