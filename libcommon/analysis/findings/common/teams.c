#include "libcommon/analysis/findings/common/teams.h"

#include "libcommon/analysis/findings/common/causes.h"
#include "libcommon/analysis/views/blame_teams.h"
#include "libcommon/analysis/views/breakdown.h"
#include "libcommon/analysis/views/names.h"

#include <string.h>

// The share of a thread's work that a worker may seem to do outside the parallel regions.
static const double STRAY_SHARE = 0.05;

// Takes `roots`, by context: the team shares the work at and below them.
static void start_team(struct team *team, enum team_kind kind, const struct summary *summary,
                       bool *roots)
{
    const struct database *db = summary->db;
    for (uint32_t c = 1; c < db->context_count; c++)
        roots[c] |= roots[db->contexts[c].parent];
    for (uint32_t c = 0; c < db->context_count; c++)
        roots[c] &= summary->threads->activities[c] == ACTIVITY_WORK;
    *team = (struct team){.kind = kind,
                          .waits_in = kind == TEAM_RANKS ? ACTIVITY_MPI : ACTIVITY_OMP_BARRIER,
                          .shared = roots,
                          .members = g_array_new(false, true, sizeof(struct member))};
}

static void team_clear(struct team *team)
{
    g_clear_pointer(&team->shared, g_free);
    g_clear_pointer(&team->members, g_array_unref);
}

static void team_of_ranks(struct team *team, const struct summary *summary)
{
    const struct thread_table *table = summary->threads;
    bool *roots = g_new0(bool, summary->db->context_count);
    roots[ROOT_CONTEXT] = true;
    start_team(team, TEAM_RANKS, summary, roots);
    if (!table->peers_are_ranks)
        return;
    struct member *members =
        (struct member *)g_array_set_size(team->members, table->peer_count)->data;
    for (uint32_t peer = 0; peer < table->peer_count; peer++)
        members[peer].profile = table->peer_profiles[peer];
    for (uint32_t p = 0; p < summary->db->profile_count; p++) {
        const struct thread_cost *thread = &table->threads[p];
        if (thread->peer == NO_PEER)
            continue;
        struct member *member = &members[thread->peer];
        member->work =
            MAX(member->work, thread->by_activity[ACTIVITY_WORK] * summary->seconds_per_unit);
        if (thread->by_activity[ACTIVITY_MPI] >
            table->threads[member->profile].by_activity[ACTIVITY_MPI])
            member->profile = p;
    }
}

static bool is_same_process(const struct db_profile *a, const struct db_profile *b)
{
    return a->rank == b->rank && a->process == b->process;
}

// By profile, the threads of the process to look at; none if no process has several with a cost.
static bool *choose_process(const struct summary *summary)
{
    const struct db_profile *profiles = summary->db->profiles;
    const struct thread_table *table = summary->threads;
    const struct db_profile *chosen = NULL;
    double most = 0;
    for (uint32_t first = 0, end, count = summary->query->selected_count; first < count;
         first = end) {
        const struct db_profile *process = &profiles[table->order[first]];
        double busiest = 0;
        uint32_t working = 0;
        for (end = first; end < count && is_same_process(&profiles[table->order[end]], process);
             end++) {
            const struct thread_cost *thread = &table->threads[table->order[end]];
            busiest = MAX(busiest, thread->by_activity[ACTIVITY_WORK]);
            working += thread->total > thread->by_activity[ACTIVITY_NONE];
        }
        if (working > 1 && busiest > most) {
            most = busiest;
            chosen = process;
        }
    }
    bool *selected = g_new(bool, summary->db->profile_count);
    for (uint32_t p = 0; p < summary->db->profile_count; p++)
        selected[p] =
            chosen && summary->query->selected[p] && is_same_process(&profiles[p], chosen);
    return selected;
}

static bool add_members(struct team *team, const struct summary *summary, const bool *in_process,
                        struct error *err)
{
    g_autofree double *work = g_new0(double, summary->db->profile_count);
    if (!breakdown_sum_where(summary->costs, team->shared, work, err))
        return false;
    for (uint32_t p = 0; p < summary->db->profile_count; p++) {
        const double *by_activity = summary->threads->threads[p].by_activity;
        // In a pool, an OpenMP worker only lends a hand to the thread that opened its region.
        bool belongs =
            team->kind == TEAM_POOL
                ? work[p] > 0 && by_activity[ACTIVITY_OMP_IDLE] == 0
                : work[p] + by_activity[ACTIVITY_OMP_BARRIER] + by_activity[ACTIVITY_OMP_IDLE] > 0;
        struct member member = {p, work[p] * summary->seconds_per_unit,
                                cost_difference(by_activity[ACTIVITY_WORK], work[p]) *
                                    summary->seconds_per_unit};
        if (in_process[p] && belongs)
            g_array_append_val(team->members, member);
    }
    return true;
}

static void mark_named_regions(const struct database *db, bool *roots)
{
    static const char *const openers[] = {"GOMP_parallel", "__kmpc_fork_call", NULL};
    g_autofree bool *is_region = g_new(bool, db->function_count);
    for (uint32_t f = 0; f < db->function_count; f++) {
        const char *name = db->functions[f]->name;
        is_region[f] = strstr(name, "{OpenMP ") || strstr(name, "._omp_fn.") ||
                       strstr(name, ".omp_outlined") || name_has_any_prefix(name, openers);
    }
    for (uint32_t c = 1; c < db->context_count; c++)
        roots[c] |= is_region[db->contexts[c].function->index];
}

// A region leaves no frame if it is stripped or ends in a tail call. But a frame on the main
// thread's call paths in which other threads work can only lie in one.
static bool mark_workers_frames(const struct summary *summary, const bool *in_process, bool *roots,
                                struct error *err)
{
    const struct database *db = summary->db;
    g_autofree bool *workers = g_new(bool, db->profile_count);
    for (uint32_t p = 0; p < db->profile_count; p++)
        workers[p] = in_process[p] && db->profiles[p].facts && db->profiles[p].facts->number > 0;
    AUTO(variant_clear) struct variant variant = {0};
    if (!variant_compute(&variant, summary->query, summary->query->metrics[0], workers,
                         SHOW_LIBRARIES, err))
        return false;
    for (uint32_t entry = 1; entry < db->context_count; entry = db->contexts[entry].end) {
        bool is_main = context_is_main_entry(&db->contexts[entry]);
        for (uint32_t c = entry + 1; is_main && c < db->contexts[entry].end; c++) {
            if (variant.costs->columns[0].own[c] > 0 &&
                summary->threads->activities[c] == ACTIVITY_WORK)
                roots[db->contexts[c].frame] = true;
        }
    }
    return true;
}

// A worker does next to nothing outside the regions, so threads that do have opened their own.
static unsigned count_openers(const struct summary *summary, const struct team *team)
{
    unsigned count = 0;
    for (unsigned i = 0; i < team->members->len; i++) {
        const struct member *member = &g_array_index(team->members, struct member, i);
        const struct thread_cost *thread = &summary->threads->threads[member->profile];
        count += thread->by_activity[ACTIVITY_OMP_IDLE] == 0 &&
                 member->other_work > STRAY_SHARE * thread->total * summary->seconds_per_unit;
    }
    return count;
}

// Threads of a nested or a wider region were not there to be given the others' work.
static void drop_short_lived(const struct summary *summary, struct team *team)
{
    const struct member *members = (const struct member *)team->members->data;
    double most = 0;
    for (unsigned i = 0; i < team->members->len; i++)
        most = MAX(most, members[i].work);
    for (unsigned i = team->members->len; i-- > 0;) {
        const struct thread_facts *facts = summary->db->profiles[members[i].profile].facts;
        if (facts && facts->wall_ns && (double)facts->wall_ns / 1e9 < most / 2)
            g_array_remove_index(team->members, i);
    }
}

static bool team_of_openmp(struct team *team, const struct summary *summary, struct error *err)
{
    g_autofree bool *in_process = choose_process(summary),
                    *roots = g_new0(bool, summary->db->context_count);
    mark_named_regions(summary->db, roots);
    if (!mark_workers_frames(summary, in_process, roots, err))
        return false;
    start_team(team, TEAM_OPENMP, summary, g_steal_pointer(&roots));
    if (!add_members(team, summary, in_process, err))
        return false;
    drop_short_lived(summary, team);
    if (count_openers(summary, team) > 1)
        g_array_set_size(team->members, 0);
    return true;
}

static bool ran_together(const struct summary *summary, const struct team *team)
{
    double all = 0, longest = 0;
    for (unsigned i = 0; i < team->members->len; i++) {
        const struct thread_facts *facts =
            summary->db->profiles[g_array_index(team->members, struct member, i).profile].facts;
        double wall = facts ? (double)facts->wall_ns / 1e9 : 0;
        all += wall;
        longest = MAX(longest, wall);
    }
    return summary->extent.wall_seconds < (all + longest) / 2;
}

static bool team_of_pool(struct team *team, const struct summary *summary, struct error *err)
{
    const struct database *db = summary->db;
    g_autofree double *by_routine = g_new0(double, db->function_count);
    for (uint32_t c = 1; c < db->context_count; c++) {
        const struct db_context *parent = &db->contexts[db->contexts[c].parent];
        if (parent->kind == CONTEXT_ENTRY && g_str_equal(parent->function->name, ENTRY_NAME_THREAD))
            by_routine[db->contexts[c].function->index] += summary->costs->columns[0].inclusive[c];
    }
    uint32_t routine = cause_find(summary, by_routine, NULL);
    bool *roots = g_new0(bool, db->context_count);
    for (uint32_t c = 1; c < db->context_count; c++)
        roots[c] = db->contexts[c].function->index == routine;
    start_team(team, TEAM_POOL, summary, roots);

    g_autofree bool *in_process = choose_process(summary);
    if (!add_members(team, summary, in_process, err))
        return false;
    if (!ran_together(summary, team))
        g_array_set_size(team->members, 0);
    return true;
}

// The siblings of the busiest process.
static void team_of_processes(struct team *team, const struct summary *summary)
{
    const struct database *db = summary->db;
    const struct thread_cost *threads = summary->threads->threads;
    bool *roots = g_new0(bool, db->context_count);
    roots[ROOT_CONTEXT] = true;
    start_team(team, TEAM_PROCESSES, summary, roots);
    uint32_t busiest = 0;
    for (uint32_t p = 1; db->run && p < db->profile_count; p++)
        if (summary->query->selected[p] &&
            db->profiles[p].facts->cpu_ns > db->profiles[busiest].facts->cpu_ns)
            busiest = p;
    for (uint32_t p = 0; db->run && p < db->profile_count; p++) {
        struct member member = {
            p, threads[p].by_activity[ACTIVITY_WORK] * summary->seconds_per_unit, 0};
        if (threads[p].is_active && db->profiles[p].facts->number == 0 &&
            processes_are_siblings(db->profiles[p].process, db->profiles[busiest].process))
            g_array_append_val(team->members, member);
    }
    if (!ran_together(summary, team))
        g_array_set_size(team->members, 0);
}

static void compare_members(struct team *team)
{
    const struct member *members = (const struct member *)team->members->data;
    team->busiest = team->idlest = members;
    for (unsigned i = 0; i < team->members->len; i++) {
        team->busiest = members[i].work > team->busiest->work ? &members[i] : team->busiest;
        team->idlest = members[i].work < team->idlest->work ? &members[i] : team->idlest;
        team->mean_work += members[i].work / team->members->len;
    }
}

bool teams_are_comparable(const struct summary *summary)
{
    return summary->seconds_per_unit > 0 && !summary->query->focused && summary->extent.runs <= 1 &&
           summary->costs->columns[0].total > 0 && summary->query->selected_count > 1;
}

bool teams_find(struct teams *teams, const struct summary *summary, struct error *err)
{
    if (!teams_are_comparable(summary)) {
        teams->ranks.members = g_array_new(false, false, sizeof(struct member));
        teams->threads.members = g_array_ref(teams->ranks.members);
        return true;
    }
    team_of_ranks(&teams->ranks, summary);
    if (!team_of_openmp(&teams->threads, summary, err))
        return false;
    if (teams->threads.members->len < 2) {
        team_clear(&teams->threads);
        if (!team_of_pool(&teams->threads, summary, err))
            return false;
    }
    if (teams->threads.members->len < 2) {
        team_clear(&teams->threads);
        team_of_processes(&teams->threads, summary);
    }
    compare_members(&teams->ranks);
    compare_members(&teams->threads);
    return true;
}

void teams_clear(struct teams *teams)
{
    team_clear(&teams->ranks);
    team_clear(&teams->threads);
}

char *team_member_name(const struct summary *summary, const struct team *team,
                       const struct member *member)
{
    if (team->kind == TEAM_PROCESSES)
        return g_strdup_printf("process %d", summary->db->profiles[member->profile].process->pid);
    return team->kind == TEAM_RANKS
               ? g_strdup_printf("rank %d", summary->db->profiles[member->profile].rank)
               : database_profile_name(summary->db, member->profile);
}

bool *team_member_profiles(const struct summary *summary, const struct team *team,
                           const struct member *member)
{
    const struct thread_cost *threads = summary->threads->threads;
    bool *selected = g_new(bool, summary->db->profile_count);
    for (uint32_t p = 0; p < summary->db->profile_count; p++)
        selected[p] = team->kind == TEAM_RANKS ? threads[p].peer == threads[member->profile].peer
                                               : p == member->profile;
    return selected;
}

double team_member_blocked_seconds(const struct summary *summary, const struct member *member)
{
    const struct thread_facts *facts = summary->db->profiles[member->profile].facts;
    return facts && !summary->query->windowed && facts->wall_ns > facts->cpu_ns
               ? (double)(facts->wall_ns - facts->cpu_ns) / 1e9
               : 0;
}

double team_member_preempted_seconds(const struct summary *summary, const struct member *member)
{
    const struct thread_facts *facts = summary->db->profiles[member->profile].facts;
    return facts && facts->preempted_ns > 0 ? (double)facts->preempted_ns / 1e9 : 0;
}
