#include "hpcmerge/survey/check.h"

#include "libcommon/formats/database/writer/metrics.h"

static const double NOTABLE_SECONDS = 0.1;

static bool explain_no_samples(const struct survey *survey, struct error *err)
{
    if (survey->damage->len)
        return error_set(err, "none could be read from the damaged files");
    double unmeasured = 0;
    for (uint32_t i = 0; i < survey->processes->len; i++) {
        const struct process_facts *process = &survey_process(survey, i)->facts;
        if (*process->stopped_by)
            return error_set(err, "measuring stopped early: %s", process->stopped_by);
        if (process->end == END_RUNNING)
            return error_set(err, "the program is running but has had none yet; try again later");
        unmeasured += process_unmeasured_children_seconds(process);
    }
    if (unmeasured >= NOTABLE_SECONDS)
        return error_set(err,
                         "%.3g s of CPU time went to child processes that were not measured. Look "
                         "for a static, musl, Go or setuid program",
                         unmeasured);
    bool is_sampled = false;
    for (uint32_t i = 0; i < survey->metrics->len; i++)
        is_sampled |= survey_metric(survey, i)->metric.facts.sampling != SAMPLING_EXACT;
    if (!is_sampled)
        return error_set(err, "what was counted never occurred, or -ds left measuring off. Add a "
                              "timer (hpcrun -e REALTIME) to see what the program did");
    uint64_t cpu_ns = 0;
    for (uint32_t i = 0; i < survey->profiles->len; i++)
        cpu_ns += survey_profile(survey, i)->facts.cpu_ns;
    g_autofree char *detail =
        cpu_ns ? g_strdup_printf(" (%.3g s of CPU time)", (double)cpu_ns / 1e9) : g_strdup("");
    return error_set(err,
                     "the run was too short for its sampling rate%s, the event never occurred, or "
                     "-ds left sampling off. Run longer, or sample faster and count waiting too "
                     "(hpcrun -e REALTIME@1000)",
                     detail);
}

bool survey_check(const struct settings *settings, const struct inputs *inputs,
                  const struct survey *survey, struct warnings *warnings, struct error *err)
{
    warnings_add_some(warnings, survey->damage, "files are damaged");
    const char *name = inputs->operands->len == 1 ? inputs->operands->pdata[0] : "the inputs";
    if (survey->processes->len == 0 && settings->programs->len && !survey->damage->len)
        return error_set(err, "no process in %s ran a program named '%s' (--only-exe)", name,
                         (const char *)settings->programs->pdata[0]);
    if (survey->processes->len == 0)
        return error_set(err, "no file in %s can be read: %s", name,
                         (const char *)survey->damage->pdata[0]);
    if (survey->metrics->len > MAX_METRICS)
        return error_set(err, "there are %u metrics in %s, and a database holds at most %d",
                         survey->metrics->len, name, MAX_METRICS);
    for (uint32_t i = 0; i < survey->profiles->len; i++)
        if (survey_profile(survey, i)->value_count)
            return true;
    explain_no_samples(survey, err);
    return error_add_context(err, "no samples in %s", name);
}
