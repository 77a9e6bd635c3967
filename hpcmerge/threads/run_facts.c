#include "hpcmerge/threads/run_facts.h"

#include "hpcmerge/common/order.h"

static int compare_creations(const void *left, const void *right)
{
    const struct run_creation *a = left, *b = right;
    return BY_FIELDS(COMPARE(a->profile, b->profile), COMPARE(a->facts.creator, b->facts.creator),
                     COMPARE(a->facts.context, b->facts.context));
}

// Several calls on one line have become one context, so their creations are added up.
static void list_creations(struct run *run, const struct survey *survey,
                           const struct numbering *numbering)
{
    uint32_t count = survey->creations->len;
    struct run_creation *all = run->creations = g_new(struct run_creation, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const struct surveyed_creation *creation = survey_creation(survey, i);
        all[i] = (struct run_creation){numbering->profile[creation->profile] + 1,
                                       {numbering->profile[creation->facts.creator] + 1,
                                        numbering->context_of_call[creation->facts.context],
                                        creation->facts.thread_count}};
    }
    qsort(all, count, sizeof *all, compare_creations);
    for (uint32_t i = 0; i < count; i++) {
        if (i && compare_creations(&all[run->creation_count - 1], &all[i]) == 0)
            all[run->creation_count - 1].facts.thread_count += all[i].facts.thread_count;
        else
            all[run->creation_count++] = all[i];
    }
}

struct run *run_facts_of(const struct survey *survey, const struct roster *roster,
                         const struct numbering *numbering, const GPtrArray *warnings)
{
    struct run *run = g_new0(struct run, 1);
    run->metric_count = survey->metrics->len;
    run->metrics = g_new(struct run_metric, run->metric_count);
    for (uint32_t i = 0; i < run->metric_count; i++) {
        const struct measured_metric *metric = &survey_metric(survey, i)->metric;
        run->metrics[numbering->metric[i]] = (struct run_metric){metric->name, metric->facts};
    }
    run->process_count = roster->processes->len;
    run->processes = g_new(struct process_facts, run->process_count);
    for (uint32_t i = 0; i < run->process_count; i++)
        run->processes[i] = roster_process(roster, i)->facts;
    run->profile_count = survey->profiles->len;
    run->profiles = g_new(struct run_profile, run->profile_count);
    for (uint32_t i = 0; i < run->profile_count; i++) {
        const struct surveyed_profile *profile = survey_profile(survey, roster->order[i]);
        run->profiles[i] =
            (struct run_profile){roster->process_of[profile->process], profile->facts};
    }
    run->launch_count = roster->launches->len;
    run->launches = g_new(struct run_launch, run->launch_count);
    memcpy(run->launches, roster->launches->data, run->launch_count * sizeof *run->launches);
    run->warning_count = warnings->len;
    run->warnings = g_new(const char *, run->warning_count);
    for (uint32_t i = 0; i < run->warning_count; i++)
        run->warnings[i] = warnings->pdata[i];
    list_creations(run, survey, numbering);
    return run;
}
