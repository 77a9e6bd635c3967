#include "libcommon/analysis/views/blame_teams.h"

#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/waits.h"
#include "libcommon/formats/database/trace.h"

enum { PROBES = 61 }; // records of a trace that tell what its thread is for

struct team_finder team_finder_new(const struct database *db)
{
    const uint8_t *origins = origin_classify(db);
    const struct db_function **routines = g_new0(const struct db_function *, db->context_count);
    for (uint32_t c = 1; c < db->context_count; c++) {
        const struct db_context *context = &db->contexts[c],
                                *parent = &db->contexts[context->parent];
        const struct db_function *above = routines[context->parent];
        bool is_start =
            parent->kind == CONTEXT_ENTRY && g_str_equal(parent->function->name, ENTRY_NAME_THREAD);
        bool is_users_first = above && origins[above->index] != ORIGIN_USER &&
                              origins[context->function->index] == ORIGIN_USER;
        routines[c] = context_is_main_entry(context) || is_start || is_users_first
                          ? context->function
                          : above;
    }
    return (struct team_finder){db, waits_classify(db, origins), routines};
}

void team_finder_clear(struct team_finder *finder)
{
    g_free(finder->waits);
    g_free(finder->routines);
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

int blame_compare_traces(const struct database *db, const struct db_trace *a,
                         const struct db_trace *b, bool hosts_only)
{
    const struct db_profile *left = &db->profiles[a->profile], *right = &db->profiles[b->profile];
    int order = 0;
    if (left->process != right->process)
        order = strcmp(left->process->run, right->process->run)
                    ?: strcmp(left->process->host, right->process->host);
    return order || hosts_only ? order
                               : compare_numbers(left->rank, right->rank)
                                     ?: compare_numbers(a->profile, b->profile);
}

bool context_is_within(const struct database *db, uint32_t context,
                       const struct db_function *function)
{
    while (context != ROOT_CONTEXT && db->contexts[context].function != function)
        context = db->contexts[db->contexts[context].frame].parent;
    return context != ROOT_CONTEXT;
}

static uint32_t probe(const struct database *db, const struct db_trace *trace, uint64_t number)
{
    return trace_context(db, trace, trace->length * number / PROBES);
}

struct occupation {
    const struct db_function *routine; // in which it was last seen to work, or NULL
    unsigned in_mpi, in_openmp, in_main;
};

static struct occupation occupation_of(const struct team_finder *finder,
                                       const struct db_trace *trace)
{
    struct occupation occupation = {0};
    for (unsigned i = 0; i < PROBES; i++) {
        uint32_t context = probe(finder->db, trace, i);
        const struct db_function *routine = finder->routines[context];
        enum wait_kind wait = finder->waits[context];
        occupation.in_mpi += wait == WAIT_MPI;
        occupation.in_openmp += wait == WAIT_OPENMP;
        occupation.in_main += routine && g_str_equal(routine->name, ENTRY_NAME_MAIN);
        if (routine && wait == WAIT_NONE)
            occupation.routine = routine;
    }
    return occupation;
}

static bool is_main_thread(const struct db_profile *profile)
{
    return profile->facts ? profile->facts->number == 0 : profile->thread == 0;
}

static void clear_team(void *team)
{
    g_ptr_array_unref(((struct blame_team *)team)->traces);
    g_clear_pointer(&((struct blame_team *)team)->streams, g_ptr_array_unref);
}

// `known` holds the numbers of the teams so far, from 1, by their keys.
static struct blame_team *join(GArray *teams, GHashTable *known, const void *key,
                               enum blame_team_kind kind, const struct db_trace *trace)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(known, key));
    if (!number) {
        number = g_array_append_val(teams,
                                    ((struct blame_team){kind, g_ptr_array_new(), .routine = NULL}))
                     ->len;
        g_hash_table_insert(known, (void *)key, GUINT_TO_POINTER(number));
    }
    struct blame_team *team = &g_array_index(teams, struct blame_team, number - 1);
    g_ptr_array_add(team->traces, (void *)trace);
    return team;
}

static bool runs_routine(const struct database *db, const struct db_trace *trace,
                         const struct db_function *routine)
{
    for (unsigned i = 0; i < PROBES; i++)
        if (context_is_within(db, probe(db, trace, i), routine))
            return true;
    return false;
}

// Workers of OpenMP lie below the call path of the thread that opened their region.
static void add_thread_teams(const struct team_finder *finder, const struct db_trace *const *traces,
                             uint32_t count, GArray *teams)
{
    enum { POOLS_TRIED = 8 };
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    const struct db_trace *main_thread = NULL;
    unsigned first = teams->len;
    for (uint32_t i = 0; i < count; i++) {
        struct occupation occupation = occupation_of(finder, traces[i]);
        if (is_main_thread(&finder->db->profiles[traces[i]->profile]))
            main_thread = traces[i];
        if (main_thread == traces[i] || occupation.in_main ||
            (occupation.in_openmp && !occupation.routine)) {
            join(teams, known, NULL, BLAME_OPENMP, traces[i]);
        } else if (occupation.routine) {
            struct blame_team *team =
                join(teams, known, occupation.routine, BLAME_THREADS, traces[i]);
            team->kind = occupation.in_openmp ? BLAME_OPENMP : team->kind;
            team->routine = team->kind == BLAME_THREADS ? occupation.routine : NULL;
        }
    }
    for (unsigned i = first; main_thread && i < MIN(teams->len, first + POOLS_TRIED); i++) {
        struct blame_team *team = &g_array_index(teams, struct blame_team, i);
        if (team->routine && runs_routine(finder->db, main_thread, team->routine))
            g_ptr_array_add(team->traces, (void *)main_thread);
    }
}

// The one that is seen most in MPI; of those that never are, the busiest main thread.
static const struct db_trace *speaker_of(const struct team_finder *finder,
                                         const struct db_trace *const *traces, uint32_t count)
{
    const struct db_trace *best = traces[0];
    uint64_t most = 0;
    for (uint32_t i = 0; count > 1 && i < count; i++) {
        const struct db_profile *profile = &finder->db->profiles[traces[i]->profile];
        uint64_t cpu_ms = profile->facts ? MIN(profile->facts->cpu_ns >> 20, UINT32_MAX) : 0;
        uint64_t claim = (uint64_t)occupation_of(finder, traces[i]).in_mpi * cpu_ms << 20 |
                         (is_main_thread(profile) ? MIN(cpu_ms + 1, (1 << 20) - 1) : 0);
        if (claim > most) {
            most = claim;
            best = traces[i];
        }
    }
    return best;
}

static guint hash_sibling(const void *process)
{
    return (guint)((const struct process_facts *)process)->parent_pid * 31 +
           g_str_hash(((const struct process_facts *)process)->command);
}

bool processes_are_siblings(const struct process_facts *a, const struct process_facts *b)
{
    return a->is_child && b->is_child && a->parent_pid && a->parent_pid == b->parent_pid &&
           a->rank == b->rank && g_str_equal(a->host, b->host) &&
           g_str_equal(a->command, b->command);
}

static gboolean are_siblings(const void *left, const void *right)
{
    return processes_are_siblings(left, right);
}

static void add_process_teams(const struct team_finder *finder,
                              const struct db_trace *const *traces, uint32_t count, GArray *teams)
{
    const struct db_profile *profiles = finder->db->profiles;
    g_autoptr(GHashTable) known = g_hash_table_new(hash_sibling, are_siblings);
    for (uint32_t first = 0, end; first < count; first = end) {
        const struct db_profile *profile = &profiles[traces[first]->profile];
        for (end = first;
             end < count && profiles[traces[end]->profile].process == profile->process;)
            end++;
        if (end - first > 1)
            add_thread_teams(finder, traces + first, end - first, teams);
        if (profile->process && are_siblings(profile->process, profile->process) &&
            is_main_thread(profile))
            join(teams, known, profile->process, BLAME_PROCESSES, traces[first]);
    }
}

GArray *blame_teams_of(const struct team_finder *finder, const struct db_trace *const *traces,
                       uint32_t count, bool only_ranks)
{
    const struct db_profile *profiles = finder->db->profiles;
    GArray *teams = g_array_new(false, false, sizeof(struct blame_team));
    g_array_set_clear_func(teams, clear_team);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (uint32_t first = 0, end; first < count; first = end) {
        int32_t rank = profiles[traces[first]->profile].rank;
        for (end = first; end < count && profiles[traces[end]->profile].rank == rank;)
            end++;
        if (rank != NO_RANK)
            join(teams, known, NULL, BLAME_RANKS, speaker_of(finder, traces + first, end - first));
        if (end - first > 1 && !only_ranks)
            add_process_teams(finder, traces + first, end - first, teams);
    }
    return teams;
}
