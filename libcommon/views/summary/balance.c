// Why ranks and threads wait, and how long the run would take if they did not.
// Peers finish together, so a run is as long as its busiest one; with even work it would be shorter
// by that peer's excess over the mean.
#include "libcommon/views/summary/causes.h"

#include "libcommon/views/breakdown.h"
#include "libcommon/views/names.h"
#include "libcommon/views/origin.h"

#include <string.h>

// Shares of the wall time.
static const double WORTH_SAVING = 0.08, MUCH_SERIAL_CODE = 0.15, MUCH_WAITING = 0.2;
static const double FEWEST_SAMPLES = 8; // in a saving that is more than chance

// Ranks, or the threads of one process, that share work.
struct team {
    bool of_ranks;
    const bool *shared; // by context: the work that they share
    GArray *members;
};

struct member {
    uint32_t profile;
    double work; // in seconds; of a rank, its busiest thread's
};

// The wall time, or without a record of it the longest time that a thread was seen.
static double run_seconds(const struct draft *draft)
{
    double longest = 0;
    for (uint32_t p = 0; p < draft->db->profile_count; p++)
        longest = MAX(longest, draft->threads->threads[p].total * draft->seconds_per_unit);
    return draft->extent.wall_seconds > longest ? draft->extent.wall_seconds : longest;
}

static bool is_worth_saying(const struct draft *draft, double seconds, double share)
{
    double samples = draft->extent.samples * seconds /
                     (draft->costs->columns[0].total * draft->seconds_per_unit);
    return seconds >= share * run_seconds(draft) && !(samples < FEWEST_SAMPLES);
}

static bool *select_member(const struct draft *draft, bool is_rank, uint32_t profile)
{
    const struct thread_cost *threads = draft->threads->threads;
    bool *selected = g_new(bool, draft->db->profile_count);
    for (uint32_t p = 0; p < draft->db->profile_count; p++)
        selected[p] = is_rank ? threads[p].peer == threads[profile].peer : p == profile;
    return selected;
}

static char *member_name(const struct draft *draft, const struct team *team,
                         const struct member *member)
{
    return team->of_ranks ? g_strdup_printf("rank %d", draft->db->profiles[member->profile].rank)
                          : database_profile_name(draft->db, member->profile);
}

static void tell_wait(GString *text, const struct draft *draft, const struct team *team,
                      const struct member *idlest, const struct time_by_function *time,
                      double shortfall)
{
    g_autofree char *name = member_name(draft, team, idlest);
    const struct thread_cost *thread = &draft->threads->threads[idlest->profile];
    double waited = thread->by_activity[team->of_ranks ? ACTIVITY_MPI : ACTIVITY_OMP_BARRIER] *
                    draft->seconds_per_unit;
    uint32_t call = cause_find(draft, time->waiting, NULL);
    g_autofree char *call_name = name_brief(draft->db->functions[call]->name);
    if (waited < shortfall / 2) // It slept, or ended early.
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

static void tell_excess(GString *text, const struct draft *draft, const char *name,
                        const double *more, const double *less)
{
    uint32_t cause = cause_find(draft, more, less);
    g_autofree char *function = name_brief(draft->db->functions[cause]->name);
    double ratio = less[cause] > 0 ? more[cause] / less[cause] : INFINITY;
    if (ratio < 100)
        g_string_append_printf(text, "; %s has %.*fx its time in %s", name, ratio < 5, ratio,
                               function);
    else
        g_string_append_printf(text, "; %s spends %s more in %s", name,
                               seconds_text(more[cause] - less[cause]).text, function);
}

// What one rank's threads save tells little about a run of several ranks.
static void add_with_prediction(struct draft *draft, const char *kind, GString *text,
                                const char *cure, double saving, bool is_of_whole_run)
{
    double wall = run_seconds(draft);
    if (is_of_whole_run)
        g_string_append_printf(text, "; %s, about %s instead of %s.", cure,
                               seconds_text(wall - saving).text, seconds_text(wall).text);
    else
        g_string_append_printf(text, "; %s, that rank would save about %s.", cure,
                               seconds_text(saving).text);
    json_t *finding = draft_finding(draft, kind, "%s", text->str);
    json_object_set_new(finding, "saving_seconds", json_form_number(saving));
}

static bool check_team(struct draft *draft, const struct team *team, bool *found, struct error *err)
{
    const struct member *members = (const struct member *)team->members->data;
    const struct member *busiest = members, *idlest = members;
    double mean = 0;
    for (unsigned i = 0; i < team->members->len; i++) {
        busiest = members[i].work > busiest->work ? &members[i] : busiest;
        idlest = members[i].work < idlest->work ? &members[i] : idlest;
        mean += members[i].work / team->members->len;
    }
    *found = team->members->len > 1 && is_worth_saying(draft, busiest->work - mean, WORTH_SAVING);
    if (!*found)
        return true;

    AUTO(time_by_function_clear) struct time_by_function busy = {0}, idle = {0};
    if (!time_by_function_compute(&busy, draft,
                                  select_member(draft, team->of_ranks, busiest->profile),
                                  team->shared, err) ||
        !time_by_function_compute(
            &idle, draft, select_member(draft, team->of_ranks, idlest->profile), team->shared, err))
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *name = member_name(draft, team, busiest);
    tell_wait(text, draft, team, idlest, &idle, busiest->work - idlest->work);
    tell_excess(text, draft, name, busy.work, idle.work);
    add_with_prediction(draft, "imbalance", text, "balanced", busiest->work - mean,
                        team->of_ranks || !draft->threads->peers_are_ranks);
    return true;
}

static void check_waiting(struct draft *draft, enum activity activity, const char *kind,
                          const char *advice)
{
    double waiting = 0, all = 0;
    for (uint32_t p = 0; p < draft->db->profile_count; p++) {
        const struct thread_cost *thread = &draft->threads->threads[p];
        waiting += thread->is_active ? thread->by_activity[activity] : 0;
        all += thread->is_active ? thread->total : 0;
    }
    if (waiting <= 0 || waiting < MUCH_WAITING * all)
        return;
    g_autofree char *cause = cause_of_activity(draft, activity);
    draft_finding(
        draft, kind,
        "evening out the total work would save little, yet %.0f%% goes to %s, above all to %s; %s",
        100 * waiting / all, activity_name(activity), cause, advice);
}

static bool *mark_work(const struct draft *draft, const bool *within)
{
    bool *marks = g_new(bool, draft->db->context_count);
    for (uint32_t c = 0; c < draft->db->context_count; c++)
        marks[c] = draft->threads->activities[c] == ACTIVITY_WORK && (!within || within[c]);
    return marks;
}

static bool check_ranks(struct draft *draft, struct error *err)
{
    const struct thread_table *table = draft->threads;
    g_autoptr(GArray) members = g_array_new(false, true, sizeof(struct member));
    g_array_set_size(members, table->peer_count);
    for (uint32_t peer = 0; peer < table->peer_count; peer++)
        g_array_index(members, struct member, peer).profile = table->peer_profiles[peer];
    for (uint32_t p = 0; p < draft->db->profile_count; p++) {
        if (table->threads[p].peer == NO_PEER)
            continue;
        struct member *member = &g_array_index(members, struct member, table->threads[p].peer);
        member->work = MAX(member->work,
                           table->threads[p].by_activity[ACTIVITY_WORK] * draft->seconds_per_unit);
        if (table->threads[p].by_activity[ACTIVITY_MPI] >
            table->threads[member->profile].by_activity[ACTIVITY_MPI])
            member->profile = p;
    }
    g_autofree bool *work = mark_work(draft, NULL);
    bool found;
    if (!check_team(draft, &(struct team){true, work, members}, &found, err))
        return false;
    if (!found)
        check_waiting(draft, ACTIVITY_MPI, "communication",
                      "a timeline (hpcrun -t, then hpctraceserver) shows whether ranks take turns "
                      "or messages are slow.");
    return true;
}

// Marks all that lies at or below a frame of one of the functions.
static bool *mark_below(const struct database *db, const bool *functions)
{
    bool *marks = g_new0(bool, db->context_count);
    for (uint32_t c = 1; c < db->context_count; c++)
        marks[c] = marks[db->contexts[c].parent] || functions[db->contexts[c].function->index];
    return marks;
}

static bool *mark_parallel_regions(const struct database *db)
{
    static const char *const openers[] = {"GOMP_parallel", "__kmpc_fork_call", NULL};
    g_autofree bool *bodies = g_new(bool, db->function_count);
    for (uint32_t f = 0; f < db->function_count; f++) {
        const char *name = db->functions[f]->name;
        bodies[f] = strstr(name, "{OpenMP ") || strstr(name, "._omp_fn.") ||
                    strstr(name, ".omp_outlined") || name_has_any_prefix(name, openers);
    }
    return mark_below(db, bodies);
}

// All that the costliest start routine of threads does.
static bool *mark_thread_pool(const struct draft *draft)
{
    const struct database *db = draft->db;
    g_autofree double *by_routine = g_new0(double, db->function_count);
    for (uint32_t c = 1; c < db->context_count; c++) {
        const struct db_context *parent = &db->contexts[db->contexts[c].parent];
        if (parent->kind == CONTEXT_ENTRY && g_str_equal(parent->function->name, ENTRY_NAME_THREAD))
            by_routine[db->contexts[c].function->index] += draft->costs->columns[0].inclusive[c];
    }
    g_autofree bool *routines = g_new0(bool, db->function_count);
    routines[cause_find(draft, by_routine, NULL)] = true;
    return mark_below(db, routines);
}

static bool is_same_process(const struct db_profile *a, const struct db_profile *b)
{
    return a->rank == b->rank && a->process == b->process;
}

// Those threads that take part in the shared work, of the process that has most of it in one
// thread.
static bool find_members(const struct draft *draft, struct team *team, struct error *err)
{
    const struct database *db = draft->db;
    g_autofree double *work = g_new0(double, db->profile_count);
    if (!breakdown_sum_where(draft->costs, team->shared, work, err))
        return false;
    uint32_t busiest = 0;
    for (uint32_t p = 0; p < db->profile_count; p++)
        busiest = work[p] > work[busiest] ? p : busiest;
    for (uint32_t p = 0; p < db->profile_count && work[busiest] > 0; p++) {
        const struct thread_cost *thread = &draft->threads->threads[p];
        bool takes_part = work[p] > 0 || thread->by_activity[ACTIVITY_OMP_BARRIER] > 0 ||
                          thread->by_activity[ACTIVITY_OMP_IDLE] > 0;
        if (takes_part && is_same_process(&db->profiles[p], &db->profiles[busiest]))
            g_array_append_val(team->members,
                               ((struct member){p, work[p] * draft->seconds_per_unit}));
    }
    return true;
}

static bool check_serial_code(struct draft *draft, const struct team *team, struct error *err)
{
    const struct member *leader = NULL;
    double serial = 0;
    for (unsigned i = 0; i < team->members->len; i++) {
        const struct member *member = &g_array_index(team->members, struct member, i);
        double work = draft->threads->threads[member->profile].by_activity[ACTIVITY_WORK] *
                      draft->seconds_per_unit;
        if (work - member->work > serial) {
            serial = work - member->work;
            leader = member;
        }
    }
    if (!leader || !is_worth_saying(draft, serial, MUCH_SERIAL_CODE))
        return true;

    g_autofree bool *outside = mark_work(draft, NULL);
    for (uint32_t c = 0; c < draft->db->context_count; c++)
        outside[c] &= !team->shared[c];
    AUTO(time_by_function_clear) struct time_by_function time = {0};
    if (!time_by_function_compute(&time, draft, select_member(draft, false, leader->profile),
                                  outside, err))
        return false;
    uint32_t cause = cause_find(draft, time.work, NULL), size = team->members->len;
    g_autofree char *name = member_name(draft, team, leader),
                    *function = name_brief(draft->db->functions[cause]->name);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s works alone for %s, %s of it in %s, while %u %s", name,
                    seconds_text(serial).text, seconds_text(time.work[cause]).text, function,
                    size - 1, size == 2 ? "worker idles" : "workers idle");
    add_with_prediction(draft, "serial code", text, "with that in parallel", serial - serial / size,
                        !draft->threads->peers_are_ranks);
    return true;
}

static bool check_openmp(struct draft *draft, bool *is_used, struct error *err)
{
    g_autofree bool *regions = mark_parallel_regions(draft->db), *work = mark_work(draft, regions);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(struct member));
    struct team team = {false, work, members};
    bool found;
    if (!find_members(draft, &team, err))
        return false;
    *is_used = members->len > 1;
    if (!*is_used)
        return true;
    if (!check_team(draft, &team, &found, err))
        return false;
    if (!found)
        check_waiting(draft, ACTIVITY_OMP_BARRIER, "barriers",
                      "look for uneven iterations within a region, or for many short regions.");
    return check_serial_code(draft, &team, err);
}

// Threads that ran one after another share no work, whatever their start routine.
static bool ran_together(const struct draft *draft, const struct team *team)
{
    double all = 0, longest = 0;
    for (unsigned i = 0; i < team->members->len; i++) {
        const struct thread_facts *facts =
            draft->db->profiles[g_array_index(team->members, struct member, i).profile].facts;
        double wall = facts ? (double)facts->wall_ns / 1e9 : 0;
        all += wall;
        longest = MAX(longest, wall);
    }
    return draft->extent.wall_seconds < (all + longest) / 2;
}

static bool check_thread_pool(struct draft *draft, struct error *err)
{
    g_autofree bool *pool = mark_thread_pool(draft), *work = mark_work(draft, pool);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(struct member));
    struct team team = {false, work, members};
    bool found;
    return find_members(draft, &team, err) &&
           (!ran_together(draft, &team) || check_team(draft, &team, &found, err));
}

bool balance_write(struct draft *draft, struct error *err)
{
    if (draft->seconds_per_unit == 0 || draft->query->focused || draft->extent.runs > 1 ||
        draft->costs->columns[0].total <= 0)
        return true;
    bool uses_openmp;
    return (!draft->threads->peers_are_ranks || check_ranks(draft, err)) &&
           check_openmp(draft, &uses_openmp, err) && (uses_openmp || check_thread_pool(draft, err));
}
