// Much time goes to MPI, to barriers or to locks, and no other finding says why.
#include "libcommon/analysis/findings/common/causes.h"
#include "libcommon/analysis/findings/common/place.h"
#include "libcommon/analysis/findings/common/saving.h"
#include "libcommon/analysis/findings/common/teams.h"
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/analysis/views/blame.h"
#include "libcommon/analysis/views/messages.h"
#include "libcommon/analysis/views/names.h"

static const double MUCH_WAITING = 0.2; // of the active threads' time
static const double EVEN_WORK = 0.8;    // the idlest member's share of the busiest's

// CPU time in which members may only have spun for one that was off the CPU. Those seconds say
// nothing about messages or barriers.
static double spun_for_absent(const struct summary *summary, const struct team *team)
{
    double seconds = 0;
    for (unsigned i = 0; team && !summary->counts_blocked_time && i < team->members->len; i++)
        seconds +=
            team_member_blocked_seconds(summary, &g_array_index(team->members, struct member, i));
    return seconds;
}

// `team` is those who wait for each other, or NULL for any threads.
static bool check_waiting(const struct summary *summary, struct findings *findings,
                          enum activity activity, const struct team *team)
{
    const struct thread_table *table = summary->threads;
    if (!teams_are_comparable(summary) || findings_explain(findings, activity) ||
        (team && team->members->len < 2))
        return true;
    double waiting = table->by_activity[activity], all = table->total;
    if (waiting <= 0 || waiting < MUCH_WAITING * all)
        return true;
    struct waiting_calls calls = cause_of_waiting(summary, activity);
    waiting = (waiting - calls.start_and_end) * summary->seconds_per_unit;
    all *= summary->seconds_per_unit;
    double certain = waiting - spun_for_absent(summary, team);
    if (certain < MUCH_WAITING * all || !saving_is_notable(summary, certain, 0))
        return true;

    bool is_even = team && saving_is_notable(summary, team->idlest->work, 0) &&
                   team->idlest->work >= EVEN_WORK * team->busiest->work;
    json_t *evidence =
        json_pack("{s:s, s:o, s:o, s:b, s:o, s:b, s:b}", "activity", activity_name(activity),
                  "percent", json_form_number(100 * waiting / all), "call",
                  json_form_text(summary->db->contexts[calls.costliest].function->name),
                  "of_cpu_time", !summary->counts_blocked_time, "on_cpu_percent",
                  json_form_number(100 * table->cpu_seconds / table->wall_seconds), "work_is_even",
                  is_even, "traced", summary->db->trace_end_ns > summary->db->trace_start_ns);
    if (activity == ACTIVITY_MPI) {
        const char *caveat =
            blame_caveat(summary->db, summary->query->from_ns, summary->query->to_ns);
        json_object_set_new(evidence, "caveat", json_form_text(caveat));
        json_object_set_new(evidence, "messages_counted",
                            json_boolean(messages_were_counted(summary->db)));
    }
    findings_add(findings, (struct finding){.evidence = evidence,
                                            .saving_seconds = certain / table->active_count,
                                            .explains = activity,
                                            .context = summary->costs->above[calls.costliest]});
    return true;
}

static bool detect_communication(const struct summary *summary, struct findings *findings,
                                 G_GNUC_UNUSED struct error *err)
{
    return check_waiting(summary, findings, ACTIVITY_MPI, &summary->teams->ranks);
}

static bool detect_barriers(const struct summary *summary, struct findings *findings,
                            G_GNUC_UNUSED struct error *err)
{
    return check_waiting(summary, findings, ACTIVITY_OMP_BARRIER, &summary->teams->threads);
}

static bool detect_contention(const struct summary *summary, struct findings *findings,
                              G_GNUC_UNUSED struct error *err)
{
    return check_waiting(summary, findings, ACTIVITY_OMP_LOCK, NULL);
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence");
    g_autofree char *call = name_brief(text_in(evidence, "call")),
                    *caller = place_text(json_object_get(finding, "place"));
    g_string_printf(wording->text, "%s%.0f%% of the %s goes to %s, above all to %s%s%s.",
                    flag_in(evidence, "work_is_even") ? "the total work is about even, yet " : "",
                    number_in(evidence, "percent"),
                    flag_in(evidence, "of_cpu_time") ? "CPU time" : "time",
                    text_in(evidence, "activity"), call, *caller ? " from " : "", caller);
}

static void word_communication(const json_t *finding, struct wording *wording)
{
    word(finding, wording);
    const json_t *evidence = json_object_get(finding, "evidence");
    if (*text_in(evidence, "caveat"))
        g_string_append_printf(wording->text, " %s", text_in(evidence, "caveat"));
    double on_cpu = number_in(evidence, "on_cpu_percent");
    if (on_cpu > 0 && on_cpu < 50)
        wording->remedy = "The ranks were mostly off the CPU, so first check that each has a core.";
    else if (flag_in(evidence, "messages_counted"))
        wording->remedy = "The messages view has the number and size of each line's messages.";
}

const struct finding_kind communication_finding = {
    .name = "communication",
    .view = "bottom-up",
    .remedy = "hpcrun -e MPI shows whether the messages are too many or too large.",
    .detect = detect_communication,
    .word = word_communication,
};

const struct finding_kind barriers_finding = {
    .name = "barriers",
    .view = "bottom-up",
    .remedy = "Look for uneven iterations within a region, or for many short regions.",
    .detect = detect_barriers,
    .word = word,
};

const struct finding_kind contention_finding = {
    .name = "contention",
    .view = "bottom-up",
    .remedy = "Shorten or split critical sections, or make more and smaller tasks.",
    .detect = detect_contention,
    .word = word,
};
