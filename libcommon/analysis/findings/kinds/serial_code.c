// An OpenMP team's first thread works outside the parallel regions, while the others idle.
#include "libcommon/analysis/findings/common/causes.h"
#include "libcommon/analysis/findings/common/saving.h"
#include "libcommon/analysis/findings/common/teams.h"
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/analysis/views/names.h"

static const double MUCH_SERIAL_CODE = 0.15; // of the longest thread's time

static bool detect(const struct summary *summary, struct findings *findings, struct error *err)
{
    const struct team *team = &summary->teams->threads;
    uint32_t size = team->members->len;
    if (team->kind != TEAM_OPENMP || size < 2)
        return true;
    const struct member *members = (const struct member *)team->members->data, *leader = members;
    for (unsigned i = 0; i < size; i++)
        leader = members[i].other_work > leader->other_work ? &members[i] : leader;
    double serial = leader->other_work, saving = serial - serial / size;
    if (!saving_is_notable(summary, serial, MUCH_SERIAL_CODE))
        return true;

    g_autofree bool *outside = g_new(bool, summary->db->context_count);
    for (uint32_t c = 0; c < summary->db->context_count; c++)
        outside[c] = summary->threads->activities[c] == ACTIVITY_WORK && !team->shared[c];
    g_autofree bool *profiles = team_member_profiles(summary, team, leader);
    AUTO(time_by_function_clear) struct time_by_function time = {0};
    if (!time_by_function_compute(&time, summary, profiles, outside, err))
        return false;
    uint32_t cause = cause_find(summary, time.work, NULL);
    g_autofree char *name = team_member_name(summary, team, leader);
    json_t *evidence =
        json_pack("{s:o, s:o, s:o, s:i, s:o}", "thread", json_form_text(name), "serial_seconds",
                  json_form_number(serial), "in_function_seconds",
                  json_form_number(time.work[cause]), "workers", (int)size - 1, "prediction",
                  saving_predict(summary, saving, !summary->threads->peers_are_ranks));
    findings_add(findings, (struct finding){.evidence = evidence,
                                            .saving_seconds = saving,
                                            .explains = ACTIVITY_OMP_IDLE,
                                            .context = time.frame[cause],
                                            .profiles = profiles});
    return true;
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence");
    g_autofree char *function = name_brief(text_in(json_object_get(finding, "place"), "function"));
    struct quantity whole = seconds_text(number_in(evidence, "serial_seconds")),
                    part = seconds_text(number_in(evidence, "in_function_seconds"));
    double workers = number_in(evidence, "workers");
    g_string_printf(wording->text, "%s works alone for %s, %s of it in %s, while %.0f %s",
                    text_in(evidence, "thread"), whole.text,
                    g_str_equal(part.text, whole.text) ? "all" : part.text, function, workers,
                    workers == 1 ? "worker idles" : "workers idle");
    saving_word(finding, "with that in parallel", wording->text);
}

const struct finding_kind serial_code_finding = {
    .name = "serial code",
    .view = "top-down",
    .remedy = "Move it into a parallel region.",
    .detect = detect,
    .word = word,
};
