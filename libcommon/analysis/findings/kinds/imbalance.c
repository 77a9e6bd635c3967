// Some ranks or threads have more work than others. Peers finish together, so a run is as long as
// its busiest one; with even work it would be shorter by that peer's excess over the mean.
// Where they take turns at being late, their totals are even, and only blame shows it.
#include "libcommon/analysis/findings/common/causes.h"
#include "libcommon/analysis/findings/common/lateness.h"
#include "libcommon/analysis/findings/common/place.h"
#include "libcommon/analysis/findings/common/saving.h"
#include "libcommon/analysis/findings/common/teams.h"
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/positions.h"

#include <string.h>

static const double WORTH_SAVING = 0.08; // of the longest thread's time
// Blame is preferred where it finds this many times what the totals do.
static const double MUCH_MORE = 1.5;

// Samples divide a thread's time between work and waiting by chance. In square seconds.
static double work_variance(const struct summary *summary, const struct member *member)
{
    double total = summary->threads->threads[member->profile].total * summary->seconds_per_unit;
    double variance = summary_sample_seconds(summary) * member->work * (1 - member->work / total);
    return variance > 0 ? variance : 0;
}

// Where the time of a team's busiest and idlest members went.
struct ends {
    struct time_by_function busy, idle;
};

static bool ends_compute(struct ends *ends, const struct summary *summary, const struct team *team,
                         struct error *err)
{
    g_autofree bool *late = team_member_profiles(summary, team, team->busiest),
                    *early = team_member_profiles(summary, team, team->idlest);
    return time_by_function_compute(&ends->busy, summary, late, team->shared, err) &&
           time_by_function_compute(&ends->idle, summary, early, team->shared, err);
}

static void ends_clear(struct ends *ends)
{
    time_by_function_clear(&ends->busy);
    time_by_function_clear(&ends->idle);
}

static bool is_pool(const struct team *team)
{
    return team->kind == TEAM_POOL || team->kind == TEAM_PROCESSES;
}

// Threads can start in one routine, as all of std::thread's do, and yet have different jobs.
static bool have_one_job(const struct summary *summary, const struct team *team,
                         const struct ends *ends)
{
    double in_common = 0;
    for (uint32_t f = 0; f < summary->db->function_count; f++)
        in_common += MIN(ends->busy.work[f], ends->idle.work[f]);
    return in_common >= team->idlest->work / 2;
}

// One that does little in the pool's routine may be busy outside it.
static bool is_busy_elsewhere(const struct team *team)
{
    return team->idlest->other_work >= (team->busiest->work - team->idlest->work) / 2;
}

// Helpers that sleep between polls, or until they are needed, are no pool.
static bool are_asleep(const struct summary *summary, const struct team *team)
{
    const struct thread_facts *facts = summary->db->profiles[team->busiest->profile].facts;
    return facts && (double)(facts->cpu_ns + facts->preempted_ns) / 1e9 < team->busiest->work / 2 &&
           summary->threads->threads[team->idlest->profile].by_activity[ACTIVITY_THREAD_WAIT] > 0;
}

// A member that shares its CPU with a stranger takes longer over the same work, and is handed less
// of it where work goes to whoever is free.
static bool is_from_load(const struct summary *summary, const struct team *team)
{
    const struct member *members[] = {team->busiest, team->idlest};
    double amounts[2];
    for (int i = 0; i < 2; i++) {
        const struct thread_facts *facts = summary->db->profiles[members[i]->profile].facts;
        double stretch = facts && facts->cpu_ns
                             ? 1 + 1e9 * team_member_preempted_seconds(summary, members[i]) /
                                       (double)facts->cpu_ns
                             : 1;
        amounts[i] = members[i]->work * (summary->counts_blocked_time ? 1 / stretch
                                         : team->kind == TEAM_RANKS   ? 1
                                                                      : stretch);
    }
    return amounts[1] >= (1 - WORTH_SAVING) * amounts[0];
}

// A member that is kept from a lock gets less done, which is contention.
static bool is_from_locks(const struct summary *summary, const struct team *team)
{
    const struct thread_cost *threads = summary->threads->threads;
    double longer = threads[team->idlest->profile].by_activity[ACTIVITY_LOCK] -
                    threads[team->busiest->profile].by_activity[ACTIVITY_LOCK];
    return longer * summary->seconds_per_unit > (team->busiest->work - team->idlest->work) / 2;
}

static const char *team_noun(const struct team *team)
{
    return team->kind == TEAM_RANKS       ? "ranks"
           : team->kind == TEAM_PROCESSES ? "processes"
                                          : "threads";
}

static json_t *predict(const struct summary *summary, const struct team *team, double saving)
{
    return saving_predict(summary, saving,
                          team->kind == TEAM_RANKS || !summary->threads->peers_are_ranks);
}

// Whether members wait for each other for much longer than `known_saving`.
static bool find_lateness(const struct summary *summary, const struct team *team,
                          double known_saving, struct lateness *lateness)
{
    *lateness =
        lateness_of(summary, team, MAX(MUCH_MORE * known_saving, WORTH_SAVING * team->mean_work));
    double chance = sqrt(summary_sample_seconds(summary) * lateness->seconds);
    double certain = lateness->seconds - lateness->disturbance - chance;
    return lateness->is_telling && certain > MUCH_MORE * known_saving &&
           saving_is_notable(summary, certain, WORTH_SAVING);
}

static void report_lateness(const struct summary *summary, const struct team *team,
                            struct lateness lateness, struct findings *findings)
{
    g_autofree char *latest = team_member_name(summary, team, lateness.latest);
    g_autofree bool *profiles =
        lateness.take_turns ? NULL : team_member_profiles(summary, team, lateness.latest);
    json_t *evidence =
        json_pack("{s:s, s:b, s:o, s:o, s:o, s:o}", "among", team_noun(team), "take_turns",
                  lateness.take_turns, "latest", json_form_text(latest), "mean_wait_seconds",
                  json_form_number(lateness.seconds), "in_function_percent",
                  json_form_number(100 * lateness.in_function), "prediction",
                  predict(summary, team, lateness.seconds));
    findings_add(findings,
                 (struct finding){.evidence = evidence,
                                  .saving_seconds = lateness.seconds,
                                  .explains = team->waits_in,
                                  .context = lateness.frame,
                                  .profiles = profiles,
                                  .metric = metric_with_role(summary->db, METRIC_WAITING_CAUSED)});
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
    // Totals of work still hold on crowded cores, but not after a hang.
    bool is_explained = findings_explain(findings, team->waits_in);
    if (team->members->len < 2 || (is_explained && run_was_cut_short(summary->db)))
        return true;
    double saving = team->busiest->work - team->mean_work;
    double chance =
        sqrt(work_variance(summary, team->busiest) + work_variance(summary, team->idlest));
    bool is_uneven = saving_is_notable(summary, saving - chance, WORTH_SAVING) &&
                     !is_from_load(summary, team) && !is_from_locks(summary, team);
    struct lateness lateness = {0};
    bool is_late = !is_explained && find_lateness(summary, team, is_uneven ? saving : 0, &lateness);
    if (!is_late && !is_uneven)
        return true;

    AUTO(ends_clear) struct ends ends = {0};
    if ((is_pool(team) || !is_late) && !ends_compute(&ends, summary, team, err))
        return false;
    if (is_pool(team) && !have_one_job(summary, team, &ends))
        return true;
    if (is_late) {
        report_lateness(summary, team, lateness, findings);
        return true;
    }
    if (is_pool(team) && (is_busy_elsewhere(team) || are_asleep(summary, team)))
        return true;

    g_autofree bool *late = team_member_profiles(summary, team, team->busiest);
    uint32_t cause = cause_find(summary, ends.busy.work, ends.idle.work);
    json_t *evidence = json_pack(
        "{s:s, s:b, s:o, s:o, s:o, s:o, s:o}", "among", team_noun(team), "take_turns", false,
        "mean_work_seconds", json_form_number(team->mean_work), "busiest",
        peer_form(summary, team, team->busiest, ends.busy.work[cause]), "idlest",
        peer_form(summary, team, team->idlest, ends.idle.work[cause]), "wait",
        wait_form(summary, team, &ends.idle), "prediction", predict(summary, team, saving));
    findings_add(findings, (struct finding){.evidence = evidence,
                                            .saving_seconds = saving,
                                            .explains = team->waits_in,
                                            .context = ends.busy.frame[cause],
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
    else if (strstr(call, "+0x")) // A stripped binding, such as mpi4py's, has no name to offer.
        g_string_append_printf(text, " waits %s in MPI", seconds_text(waited).text);
    else if (in_call >= 0.8 * waited)
        g_string_append_printf(text, " waits %s in %s", seconds_text(in_call).text, call);
    else
        g_string_append_printf(text, " waits %s in MPI, %s of it in %s", seconds_text(waited).text,
                               seconds_text(in_call).text, call);
}

static void word_blame(const json_t *finding, const json_t *evidence, struct wording *wording)
{
    g_autofree char *function = place_text(json_object_get(finding, "place"));
    if (flag_in(evidence, "take_turns"))
        g_string_append_printf(wording->text, "the %s take turns at being late",
                               text_in(evidence, "among"));
    else
        g_string_append_printf(wording->text, "%s is late most often", text_in(evidence, "latest"));
    g_string_append_printf(wording->text, "; each waits %s on average, %.0f%% of it for %s",
                           seconds_text(number_in(evidence, "mean_wait_seconds")).text,
                           number_in(evidence, "in_function_percent"), function);
    saving_word(finding, "balanced", wording->text);
    wording->remedy = "Divide that work, or what comes just before it, evenly within each step.";
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence");
    if (json_object_get(evidence, "latest")) {
        word_blame(finding, evidence, wording);
        return;
    }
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
