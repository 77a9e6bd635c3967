// Why ranks and threads wait, and how long the run would take if they did not.
// Peers finish together, so a run is as long as its busiest one; with even work it would be shorter
// by that peer's excess over the mean.
#include "libcommon/analysis/findings/common/causes.h"

#include "libcommon/analysis/findings/common/teams.h"
#include "libcommon/analysis/views/names.h"

// Shares of the longest thread's time.
static const double WORTH_SAVING = 0.08, MUCH_SERIAL_CODE = 0.15, MUCH_WAITING = 0.2;
static const double FEWEST_SAMPLES = 8;  // in a saving that is more than chance
static const double NARROW_RANGE = 0.12; // of the wall time

// The longest that one thread was seen, in seconds.
static double longest_thread(const struct summary *summary)
{
    double longest = 0;
    for (uint32_t p = 0; p < summary->db->profile_count; p++)
        longest = MAX(longest, summary->threads->threads[p].total * summary->seconds_per_unit);
    return longest;
}

static double most_work(const struct summary *summary)
{
    double most = 0;
    for (uint32_t p = 0; p < summary->db->profile_count; p++)
        most = MAX(most, summary->threads->threads[p].by_activity[ACTIVITY_WORK]);
    return most * summary->seconds_per_unit;
}

static bool is_worth_saying(const struct summary *summary, double seconds, double share)
{
    double all = summary->costs->columns[0].total * summary->seconds_per_unit;
    return seconds >= share * longest_thread(summary) &&
           !(summary->extent.samples * seconds / all < FEWEST_SAMPLES);
}

static bool *select_member(const struct summary *summary, bool is_rank, uint32_t profile)
{
    const struct thread_cost *threads = summary->threads->threads;
    bool *selected = g_new(bool, summary->db->profile_count);
    for (uint32_t p = 0; p < summary->db->profile_count; p++)
        selected[p] = is_rank ? threads[p].peer == threads[profile].peer : p == profile;
    return selected;
}

static char *member_name(const struct summary *summary, const struct team *team,
                         const struct member *member)
{
    return team->of_ranks ? g_strdup_printf("rank %d", summary->db->profiles[member->profile].rank)
                          : database_profile_name(summary->db, member->profile);
}

// 0 if it is not known.
static double blocked_seconds(const struct summary *summary, const struct member *member)
{
    const struct thread_facts *facts = summary->db->profiles[member->profile].facts;
    return facts && !summary->query->windowed
               ? ((double)facts->wall_ns - (double)facts->cpu_ns) / 1e9
               : 0;
}

static void tell_wait(GString *text, const struct summary *summary, const struct team *team,
                      const struct member *idlest, const struct time_by_function *time,
                      double shortfall)
{
    g_autofree char *name = member_name(summary, team, idlest);
    const struct thread_cost *thread = &summary->threads->threads[idlest->profile];
    double waited = thread->by_activity[team->of_ranks ? ACTIVITY_MPI : ACTIVITY_OMP_BARRIER] *
                    summary->seconds_per_unit;
    uint32_t call = cause_find(summary, time->waiting, NULL);
    g_autofree char *call_name = name_brief(summary->db->functions[call]->name);
    // An MPI that gives up its core while it waits leaves few samples there.
    double blocked = team->of_ranks ? blocked_seconds(summary, idlest) : 0;
    if (waited < shortfall / 2 && blocked >= shortfall / 2)
        g_string_append_printf(text, "%s waits %s or more, mostly off the CPU", name,
                               seconds_text(MIN(shortfall, blocked)).text);
    else if (waited < shortfall / 2) // It slept, or ended early.
        g_string_append_printf(text, "%s runs out of work %s early", name,
                               seconds_text(shortfall).text);
    else if (!team->of_ranks)
        g_string_append_printf(text, "%s waits %s at OpenMP barriers", name,
                               seconds_text(waited).text);
    else if (time->waiting[call] >= 0.8 * waited)
        g_string_append_printf(text, "%s waits %s in %s", name,
                               seconds_text(time->waiting[call]).text, call_name);
    else
        g_string_append_printf(text, "%s waits %s in MPI, %s of it in %s", name,
                               seconds_text(waited).text, seconds_text(time->waiting[call]).text,
                               call_name);
}

static void tell_excess(GString *text, const struct summary *summary, const char *name,
                        const double *more, const double *less)
{
    uint32_t cause = cause_find(summary, more, less);
    g_autofree char *function = name_brief(summary->db->functions[cause]->name);
    double ratio = less[cause] > 0 ? more[cause] / less[cause] : INFINITY;
    if (ratio < 100)
        g_string_append_printf(text, "; %s has %.*fx its time in %s", name, ratio < 5, ratio,
                               function);
    else
        g_string_append_printf(text, "; %s spends %s more in %s", name,
                               seconds_text(more[cause] - less[cause]).text, function);
}

// What one rank's threads save tells little about a run of several ranks.
static void add_with_prediction(struct summary *summary, const char *kind, GString *text,
                                const char *cure, double saving, bool is_of_whole_run)
{
    // Time off the CPU stays if it is I/O, and shrinks with the work if it is a wait for a core.
    double seen = longest_thread(summary), wall = fmax(summary->extent.wall_seconds, seen);
    double most = wall - saving, least = wall * (1 - saving / seen);
    if (!is_of_whole_run)
        g_string_append_printf(text, "; %s, that rank would save about %s.", cure,
                               seconds_text(saving).text);
    else if (seen < wall / 2) // On shared cores even the time spent waiting says little.
        g_string_append_printf(text, "; %s, about %s of work instead of %s.", cure,
                               seconds_text(most_work(summary) - saving).text,
                               seconds_text(most_work(summary)).text);
    else if (most - least < NARROW_RANGE * wall)
        g_string_append_printf(text, "; %s, about %s instead of %s.", cure, seconds_text(most).text,
                               seconds_text(wall).text);
    else
        g_string_append_printf(text, "; %s, about %s to %s instead of %s.", cure,
                               seconds_text(least).text, seconds_text(most).text,
                               seconds_text(wall).text);
    json_t *finding = summary_finding(summary, kind, "%s", text->str);
    json_object_set_new(finding, "saving_seconds", json_form_number(saving));
}

static bool check_team(struct summary *summary, const struct team *team, bool *found,
                       struct error *err)
{
    const struct member *members = (const struct member *)team->members->data;
    const struct member *busiest = members, *idlest = members;
    double mean = 0;
    for (unsigned i = 0; i < team->members->len; i++) {
        busiest = members[i].work > busiest->work ? &members[i] : busiest;
        idlest = members[i].work < idlest->work ? &members[i] : idlest;
        mean += members[i].work / team->members->len;
    }
    *found = team->members->len > 1 && is_worth_saying(summary, busiest->work - mean, WORTH_SAVING);
    if (!*found)
        return true;

    AUTO(time_by_function_clear) struct time_by_function busy = {0}, idle = {0};
    if (!time_by_function_compute(&busy, summary,
                                  select_member(summary, team->of_ranks, busiest->profile),
                                  team->shared, err) ||
        !time_by_function_compute(&idle, summary,
                                  select_member(summary, team->of_ranks, idlest->profile),
                                  team->shared, err))
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *name = member_name(summary, team, busiest);
    tell_wait(text, summary, team, idlest, &idle, busiest->work - idlest->work);
    tell_excess(text, summary, name, busy.work, idle.work);
    add_with_prediction(summary, "imbalance", text, "balanced", busiest->work - mean,
                        team->of_ranks || !summary->threads->peers_are_ranks);
    return true;
}

static void check_waiting(struct summary *summary, enum activity activity, const char *kind,
                          const char *advice)
{
    double waiting = 0, all = 0;
    for (uint32_t p = 0; p < summary->db->profile_count; p++) {
        const struct thread_cost *thread = &summary->threads->threads[p];
        waiting += thread->is_active ? thread->by_activity[activity] : 0;
        all += thread->is_active ? thread->total : 0;
    }
    if (waiting <= 0 || waiting < MUCH_WAITING * all)
        return;
    if (summary->threads->cpu_seconds < summary->threads->wall_seconds / 2 &&
        activity == ACTIVITY_MPI)
        advice = "the ranks were mostly off the CPU, so first check that each has a core.";
    g_autofree char *cause = cause_of_activity(summary, activity);
    summary_finding(summary, kind, "%s%.0f%% of the %s goes to %s, above all to %s; %s",
                    activity == ACTIVITY_OMP_LOCK ? "" : "the total work is about even, yet ",
                    100 * waiting / all, summary->counts_blocked_time ? "time" : "CPU time",
                    activity_name(activity), cause, advice);
}

static bool check_serial_code(struct summary *summary, const struct team *team, struct error *err)
{
    const struct member *leader = NULL;
    double serial = 0;
    for (unsigned i = 0; i < team->members->len; i++) {
        const struct member *member = &g_array_index(team->members, struct member, i);
        double work = summary->threads->threads[member->profile].by_activity[ACTIVITY_WORK] *
                      summary->seconds_per_unit;
        if (work - member->work > serial) {
            serial = work - member->work;
            leader = member;
        }
    }
    if (!leader || !is_worth_saying(summary, serial, MUCH_SERIAL_CODE))
        return true;

    g_autofree bool *outside = g_new(bool, summary->db->context_count);
    for (uint32_t c = 0; c < summary->db->context_count; c++)
        outside[c] = summary->threads->activities[c] == ACTIVITY_WORK && !team->shared[c];
    AUTO(time_by_function_clear) struct time_by_function time = {0};
    if (!time_by_function_compute(&time, summary, select_member(summary, false, leader->profile),
                                  outside, err))
        return false;
    uint32_t cause = cause_find(summary, time.work, NULL), size = team->members->len;
    g_autofree char *name = member_name(summary, team, leader),
                    *function = name_brief(summary->db->functions[cause]->name);
    g_autoptr(GString) text = g_string_new(NULL);
    struct quantity whole = seconds_text(serial), part = seconds_text(time.work[cause]);
    g_string_printf(text, "%s works alone for %s, %s of it in %s, while %u %s", name, whole.text,
                    g_str_equal(part.text, whole.text) ? "all" : part.text, function, size - 1,
                    size == 2 ? "worker idles" : "workers idle");
    add_with_prediction(summary, "serial code", text, "with that in parallel",
                        serial - serial / size, !summary->threads->peers_are_ranks);
    return true;
}

// Says that the team is out of balance, or else that it waits much for another reason.
static bool check_waits(struct summary *summary, const struct team *team, struct error *err)
{
    bool found;
    if (!check_team(summary, team, &found, err))
        return false;
    if (found || team->members->len < 2)
        return true;
    if (team->of_ranks)
        check_waiting(summary, ACTIVITY_MPI, "communication",
                      "a timeline (hpcrun -t, hpctraceserver) shows whether ranks take turns or "
                      "messages are slow.");
    else
        check_waiting(summary, ACTIVITY_OMP_BARRIER, "barriers",
                      "look for uneven iterations within a region, or for many short regions.");
    return true;
}

bool balance_write(struct summary *summary, struct error *err)
{
    if (summary->seconds_per_unit == 0 || summary->query->focused || summary->extent.runs > 1 ||
        summary->costs->columns[0].total <= 0 || summary->query->selected_count < 2)
        return true;
    check_waiting(summary, ACTIVITY_OMP_LOCK, "contention",
                  "shorten or split critical sections, or make more and smaller tasks.");
    AUTO(team_clear) struct team ranks = {0}, openmp = {0}, pool = {0};
    team_of_ranks(&ranks, summary);
    if (!check_waits(summary, &ranks, err) || !team_of_openmp(&openmp, summary, err))
        return false;
    if (openmp.members->len > 1)
        return check_waits(summary, &openmp, err) && check_serial_code(summary, &openmp, err);
    return team_of_pool(&pool, summary, err) && check_waits(summary, &pool, err);
}
