// Python's threads wait for each other, since only the one that holds the GIL can run Python code.
#include "libcommon/analysis/findings/common/place.h"
#include "libcommon/analysis/findings/common/saving.h"
#include "libcommon/analysis/findings/kinds/finding.h"

static const double MUCH_WAITING = 0.3; // of the time of the threads that run meanwhile

// A line of the function that causes most of the waiting over all its call paths, and that amount.
static uint32_t find_holder(const struct costs *costs, double *caused)
{
    const double *own = costs->columns[0].own;
    g_autofree double *by_function = g_new0(double, costs->function_count);
    g_autofree uint32_t *costliest = g_new0(uint32_t, costs->function_count);
    uint32_t most = 0;
    for (uint32_t c = 1; c < costs->context_count; c++) {
        uint32_t function = costs->contexts[c].function->index;
        by_function[function] += own[c];
        costliest[function] = own[c] > own[costliest[function]] ? c : costliest[function];
        most = by_function[function] > by_function[most] ? function : most;
    }
    *caused = by_function[most];
    return costliest[most];
}

static bool detect(const struct summary *summary, struct findings *findings, struct error *err)
{
    const struct db_metric *metric = metric_with_role(summary->db, METRIC_GIL_WAIT_CAUSED);
    if (!metric || !summary->seconds_per_unit || summary->query->windowed)
        return true;
    AUTO(variant_clear) struct variant variant = {0};
    if (!variant_compute(&variant, summary->query, metric, NULL, HIDE_LIBRARIES, err))
        return false;
    double waiting = variant.costs->columns[0].inclusive[ROOT_CONTEXT], caused;
    double running = summary->costs->columns[0].total * summary->seconds_per_unit;
    if (summary->counts_blocked_time && summary->threads->cpu_seconds > 0)
        running = MAX(summary->threads->cpu_seconds, running / summary->threads->active_count);
    if (waiting < MUCH_WAITING * running || !saving_is_notable(summary, waiting, 0))
        return true;
    uint32_t holder = find_holder(variant.costs, &caused);
    json_t *evidence = json_pack("{s:o, s:o, s:o}", "waiting_seconds", json_form_number(waiting),
                                 "running_seconds", json_form_number(running), "holder_percent",
                                 json_form_number(100 * caused / waiting));
    // Without the wait, the same work would be spread over the waiting threads too.
    double saving = running * waiting / (running + waiting) / MAX(summary->extent.processes, 1);
    findings_add(findings, (struct finding){.evidence = evidence,
                                            .saving_seconds = saving,
                                            .explains = ACTIVITY_GIL,
                                            .context = holder,
                                            .item = "GIL",
                                            .metric = metric});
    return true;
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence");
    g_autofree char *holder = place_text(json_object_get(finding, "place"));
    g_string_printf(wording->text,
                    "threads wait %s in all for Python's GIL, %.0f%% of it while %s holds it.",
                    seconds_text(number_in(evidence, "waiting_seconds")).text,
                    number_in(evidence, "holder_percent"), holder);
}

const struct finding_kind gil_finding = {
    .name = "contention",
    .view = "bottom-up",
    .remedy = "Use processes, a free-threaded Python, or native code that releases the GIL.",
    .detect = detect,
    .word = word,
};
