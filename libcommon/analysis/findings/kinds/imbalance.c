// Some ranks or threads have more work than others. Peers finish together, so a run is as long as
// its busiest one; with even work it would be shorter by that peer's excess over the mean.
#include "libcommon/analysis/findings/common/causes.h"
#include "libcommon/analysis/findings/common/saving.h"
#include "libcommon/analysis/findings/common/teams.h"
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/analysis/views/names.h"

static const double WORTH_SAVING = 0.08; // of the longest thread's time

// Samples divide a thread's time between work and waiting by chance. In square seconds.
static double work_variance(const struct summary *summary, const struct member *member)
{
    double total = summary->threads->threads[member->profile].total * summary->seconds_per_unit;
    double variance = summary_sample_seconds(summary) * member->work * (1 - member->work / total);
    return variance > 0 ? variance : 0;
}

// Threads can start in one routine, as all of std::thread's do, and yet have different jobs. And
// one that does little in the routine may be busy outside it.
static bool have_one_job(const struct summary *summary, const struct team *team,
                         const struct time_by_function *busy, const struct time_by_function *idle)
{
    double in_common = 0;
    for (uint32_t f = 0; f < summary->db->function_count; f++)
        in_common += MIN(busy->work[f], idle->work[f]);
    return in_common >= team->idlest->work / 2 &&
           team->idlest->other_work < (team->busiest->work - team->idlest->work) / 2;
}

static json_t *peer_form(const struct summary *summary, const struct team *team,
                         const struct member *member, double in_cause)
{
    g_autofree char *name = team_member_name(summary, team, member);
    return json_pack("{s:o, s:o, s:o}", "name", json_form_text(name), "work_seconds",
                     json_form_number(member->work), "in_function_seconds",
                     json_form_number(in_cause));
}

// How the idlest member passes the time.
static json_t *wait_form(const struct summary *summary, const struct team *team,
                         const struct time_by_function *time)
{
    uint32_t profile = team->idlest->profile, call = cause_find(summary, time->waiting, NULL);
    double waited =
        summary->threads->threads[profile].by_activity[team->waits_in] * summary->seconds_per_unit;
    return json_pack(
        "{s:o, s:o, s:o, s:o}", "seconds", json_form_number(waited), "call",
        json_form_text(time->waiting[call] > 0 ? summary->db->functions[call]->name : NULL),
        "in_call_seconds", json_form_number(time->waiting[call]), "blocked_seconds",
        json_form_number(team_member_blocked_seconds(summary, team->idlest)));
}

static bool check_team(const struct summary *summary, const struct team *team,
                       struct findings *findings, struct error *err)
{
    if (team->members->len < 2)
        return true;
    double saving = team->busiest->work - team->mean_work;
    double chance =
        sqrt(work_variance(summary, team->busiest) + work_variance(summary, team->idlest));
    if (!saving_is_notable(summary, saving - chance, WORTH_SAVING))
        return true;

    g_autofree bool *late = team_member_profiles(summary, team, team->busiest),
                    *early = team_member_profiles(summary, team, team->idlest);
    AUTO(time_by_function_clear) struct time_by_function busy = {0}, idle = {0};
    if (!time_by_function_compute(&busy, summary, late, team->shared, err) ||
        !time_by_function_compute(&idle, summary, early, team->shared, err))
        return false;
    if (team->kind == TEAM_POOL && !have_one_job(summary, team, &busy, &idle))
        return true;

    uint32_t cause = cause_find(summary, busy.work, idle.work);
    bool of_ranks = team->kind == TEAM_RANKS;
    json_t *evidence =
        json_pack("{s:s, s:o, s:o, s:o, s:o, s:o}", "among", of_ranks ? "ranks" : "threads",
                  "mean_work_seconds", json_form_number(team->mean_work), "busiest",
                  peer_form(summary, team, team->busiest, busy.work[cause]), "idlest",
                  peer_form(summary, team, team->idlest, idle.work[cause]), "wait",
                  wait_form(summary, team, &idle), "prediction",
                  saving_predict(summary, saving, of_ranks || !summary->threads->peers_are_ranks));
    findings_add(findings, (struct finding){.evidence = evidence,
                                            .saving_seconds = saving,
                                            .explains = team->waits_in,
                                            .context = busy.frame[cause],
                                            .profiles = late});
    return true;
}

static bool detect(const struct summary *summary, struct findings *findings, struct error *err)
{
    return check_team(summary, &summary->teams->ranks, findings, err) &&
           check_team(summary, &summary->teams->threads, findings, err);
}

static void word_wait(const json_t *wait, bool of_ranks, double shortfall, GString *text)
{
    double waited = number_in(wait, "seconds"), in_call = number_in(wait, "in_call_seconds");
    // An MPI that gives up its core while it waits leaves few samples there.
    double blocked = of_ranks ? number_in(wait, "blocked_seconds") : 0;
    g_autofree char *call = name_brief(text_in(wait, "call"));
    if (waited < shortfall / 2 && blocked >= shortfall / 2)
        g_string_append_printf(text, " waits %s or more, mostly off the CPU",
                               seconds_text(MIN(shortfall, blocked)).text);
    else if (waited < shortfall / 2) // It slept, or ended early.
        g_string_append_printf(text, " runs out of work %s early", seconds_text(shortfall).text);
    else if (!of_ranks)
        g_string_append_printf(text, " waits %s at OpenMP barriers", seconds_text(waited).text);
    else if (in_call >= 0.8 * waited)
        g_string_append_printf(text, " waits %s in %s", seconds_text(in_call).text, call);
    else
        g_string_append_printf(text, " waits %s in MPI, %s of it in %s", seconds_text(waited).text,
                               seconds_text(in_call).text, call);
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence");
    const json_t *busiest = json_object_get(evidence, "busiest"),
                 *idlest = json_object_get(evidence, "idlest");
    bool of_ranks = g_str_equal(text_in(evidence, "among"), "ranks");
    GString *text = g_string_append(wording->text, text_in(idlest, "name"));
    word_wait(json_object_get(evidence, "wait"), of_ranks,
              number_in(busiest, "work_seconds") - number_in(idlest, "work_seconds"), text);

    g_autofree char *function = name_brief(text_in(json_object_get(finding, "place"), "function"));
    double more = number_in(busiest, "in_function_seconds"),
           less = number_in(idlest, "in_function_seconds");
    if (more < 100 * less)
        g_string_append_printf(text, "; %s has %.*fx its time in %s", text_in(busiest, "name"),
                               more < 5 * less, more / less, function);
    else
        g_string_append_printf(text, "; %s spends %s more in %s", text_in(busiest, "name"),
                               seconds_text(more - less).text, function);
    saving_word(finding, "balanced", text);
    if (!of_ranks)
        wording->remedy = "Hand that work out in smaller pieces, as threads become free.";
}

const struct finding_kind imbalance_finding = {
    .name = "imbalance",
    .view = "ranks",
    .remedy = "Divide that work evenly.",
    .detect = detect,
    .word = word,
};
