// One thread of several touches a large variable first, and so decides where all its pages lie.
#include "libcommon/analysis/findings/kinds/finding.h"

static const double ONE_THREAD_PERCENT = 90, NOTABLE_PERCENT = 10;

static bool is_touched_by_one(const struct database *db, const json_t *variable)
{
    return metric_named(db, text_in(variable, "metric"))->role == METRIC_PAGE_FAULTS &&
           number_in(variable, "percent") >= NOTABLE_PERCENT &&
           number_in(variable, "main_thread_percent") >= ONE_THREAD_PERCENT &&
           !g_str_equal(text_in(variable, "storage"), "unknown");
}

static bool detect(const struct summary *summary, struct findings *findings,
                   G_GNUC_UNUSED struct error *err)
{
    const struct thread_table *threads = summary->threads;
    if (threads->active_count <= MAX(MAX(threads->rank_count, summary->extent.processes), 1))
        return true;
    size_t i;
    const json_t *variable;
    json_array_foreach(json_object_get(summary->json, "variables"), i, variable)
    {
        if (!is_touched_by_one(summary->db, variable))
            continue;
        int32_t thread = (int32_t)number_in(variable, "main_thread");
        g_autofree bool *profiles = g_new(bool, summary->db->profile_count);
        for (uint32_t p = 0; p < summary->db->profile_count; p++)
            profiles[p] = summary->query->selected[p] && summary->db->profiles[p].thread == thread;
        json_t *evidence =
            json_pack("{s:i, s:f, s:s, s:s}", "thread", thread, "thread_percent",
                      number_in(variable, "main_thread_percent"), "access",
                      text_in(variable, "access"), "storage", text_in(variable, "storage"));
        findings_add(findings, (struct finding){
                                   .evidence = evidence,
                                   .context = (uint32_t)number_in(variable, "access_context"),
                                   .profiles = profiles,
                                   .item = text_in(variable, "name"),
                                   .metric = metric_named(summary->db, text_in(variable, "metric")),
                               });
        break;
    }
    return true;
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence");
    g_string_printf(
        wording->text,
        "thread %.0f alone first touches %s%s, at %s, which puts it all in that thread's "
        "memory.",
        number_in(evidence, "thread"),
        g_str_equal(text_in(evidence, "storage"), "heap") ? "the memory from " : "",
        text_in(json_object_get(finding, "place"), "item"), text_in(evidence, "access"));
}

const struct finding_kind first_touch_finding = {
    .name = "first touch",
    .view = "top-down",
    .remedy = "If other threads work on it, initialise it in parallel.",
    .detect = detect,
    .word = word,
};
