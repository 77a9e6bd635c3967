#include "libcommon/analysis/tables/ranks.h"

#include "libcommon/analysis/views/creators.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/analysis/views/threads.h"

enum { NOTED_CREATOR_FRAMES = 3, EXPORTED_CREATOR_FRAMES = 32 };

struct listing {
    const struct table_request *request;
    const struct database *db;
    const struct thread_table *threads;
    struct data_table *table;
    struct creator *creators;
    const uint8_t *origins;
    bool shows[ACTIVITY_COUNT], shows_wall, shows_program, shows_host;
};

bool ranks_has_data(const struct database *db)
{
    return db->profile_count > 1;
}

static bool is_listed(const struct listing *listing, uint32_t profile)
{
    const struct table_request *request = listing->request;
    const struct thread_cost *cost = &listing->threads->threads[profile];
    if (request->is_for_programs || listing->db->profiles[profile].kind == PROFILE_STREAM)
        return true;
    return request->min_percent < 0
               ? cost->is_active || request->costs->query->keeps_idle
               : costs_percent(request->costs, cost->total) >= request->min_percent;
}

// A reader sees only the columns that say something about these threads.
static void choose_columns(struct listing *listing)
{
    const struct database *db = listing->db;
    const struct query *query = listing->request->costs->query;
    for (uint32_t i = 0; i < query->selected_count; i++) {
        uint32_t profile = listing->threads->order[i];
        if (!is_listed(listing, profile))
            continue;
        for (unsigned a = ACTIVITY_MPI; a < ACTIVITY_COUNT; a++) {
            listing->shows[a] |= listing->threads->threads[profile].by_activity[a] > 0;
            listing->shows[ACTIVITY_WORK] |= listing->shows[a];
        }
        const struct process_facts *process = db->profiles[profile].process;
        if (process) {
            listing->shows_wall |= db->profiles[profile].facts->wall_ns && !query->windowed;
            listing->shows_host |= !g_str_equal(process->host, db->profiles[0].process->host);
            listing->shows_program |=
                db->profiles[profile].rank == NO_RANK && process != db->profiles[0].process;
        }
    }
}

static void add_columns(const struct listing *listing)
{
    static const char *const activities[ACTIVITY_COUNT][2] = {
        {"work", "work"},          {"mpi", "MPI"},         {"omp_barrier", "barriers"},
        {"omp_lock", "omp locks"}, {"omp_idle", "idling"}, {"gil", "GIL"},
        {"gpu_wait", "GPU waits"}, {"lock", "locks"},      {"thread_wait", "thread waits"},
        {"helper", "helping"}};
    static const struct data_column identity[] = {
        {"name", "", .type = CELL_TEXT},       {"rank", .type = CELL_NUMBER},
        {"thread", .type = CELL_NUMBER},       {"active", .type = CELL_FLAG},
        {"total", "total", .type = CELL_COST},
    };
    const struct data_column facts[] = {
        {"wall_seconds", listing->shows_wall ? "wall (s)" : NULL, CELL_NUMBER,
         .unit = UNIT_SECONDS},
        {NULL, listing->shows_wall ? "blocked" : NULL, CELL_NUMBER, .unit = UNIT_SECONDS},
        {"cpu_seconds", .type = CELL_NUMBER},
        {"samples", .type = CELL_NUMBER},
        {"host", .type = CELL_TEXT},
        {"pid", .type = CELL_NUMBER},
        {"program", .type = CELL_TEXT},
        {"created_by", .type = CELL_TEXT},
        {"created_at", .type = CELL_TEXT},
        {NULL, "", .type = CELL_NOTE},
    };
    data_table_add_columns(listing->table, identity, G_N_ELEMENTS(identity));
    for (unsigned a = 0; a < ACTIVITY_COUNT; a++) {
        struct data_column column = {activities[a][0], listing->shows[a] ? activities[a][1] : NULL,
                                     CELL_COST, .is_in_bar = true, .activity = a};
        data_table_add_columns(listing->table, &column, 1);
    }
    data_table_add_columns(listing->table, facts, G_N_ELEMENTS(facts));
}

static void add_facts(struct data_table *table, const struct db_profile *profile)
{
    const struct thread_facts *facts =
        profile->facts && profile->facts->wall_ns ? profile->facts : NULL;
    double wall = facts ? (double)facts->wall_ns / 1e9 : NAN;
    double cpu = facts ? (double)facts->cpu_ns / 1e9 : NAN;
    data_table_number(table, wall);
    data_table_number(table, cpu > wall ? 0 : wall - cpu);
    data_table_number(table, cpu);
    data_table_number(table, facts ? (double)facts->samples : NAN);
    data_table_text(table, profile->process ? profile->process->host : NULL);
    data_table_number(table, profile->process ? (double)profile->process->pid : NAN);
    data_table_text(table, profile->process ? profile->process->program : NULL);
}

// `path` is where the thread was created, or NULL.
static char *describe_thread(const struct listing *listing, uint32_t index, const char *path)
{
    const struct db_profile *profiles = listing->db->profiles, *profile = &profiles[index];
    GString *text = g_string_new(NULL);
    if (profile->kind == PROFILE_STREAM)
        list_append(text, "GPU stream");
    else if (!listing->threads->threads[index].is_active)
        list_append(text, "idle");
    if (listing->shows_program)
        list_append(text, "%s (pid %d)", profile->process->program, profile->process->pid);
    if (listing->shows_host)
        list_append(text, "on %s", profile->process->host);
    if (profile->facts && profile->facts->thread_count > 1)
        list_append(text, "%u threads in turn", profile->facts->thread_count);
    if (path)
        list_append(text, "created by thread %d%s%s",
                    profiles[listing->creators[index].profile].thread, *path ? " in " : "", path);
    return g_string_free(text, false);
}

static void add_thread(const struct listing *listing, uint32_t index)
{
    const struct database *db = listing->db;
    const struct db_profile *profile = &db->profiles[index];
    const struct thread_cost *cost = &listing->threads->threads[index];
    struct data_table *table = listing->table;
    g_autofree char *name = database_profile_name(db, index);
    data_table_text(table, name);
    data_table_number(table, profile->rank == NO_RANK ? NAN : (double)profile->rank);
    data_table_number(table, profile->thread == NO_THREAD ? NAN : (double)profile->thread);
    data_table_number(table, cost->is_active || profile->kind == PROFILE_STREAM);
    data_table_number(table, cost->total);
    for (unsigned a = 0; a < ACTIVITY_COUNT; a++)
        data_table_number(table, cost->by_activity[a]);
    add_facts(table, profile);

    struct creator creator = listing->creators[index];
    bool is_known = creator.context != NO_CONTEXT;
    unsigned frames =
        listing->request->is_for_programs ? EXPORTED_CREATOR_FRAMES : NOTED_CREATOR_FRAMES;
    g_autofree char *creator_name = is_known ? database_profile_name(db, creator.profile) : NULL;
    g_autofree char *path =
        is_known ? creator_path(db, listing->origins, creator.context, frames) : NULL;
    g_autofree char *note = describe_thread(listing, index, path);
    data_table_text(table, creator_name);
    data_table_text(table, path);
    data_table_text(table, note);
}

static void note_spread(const struct listing *listing)
{
    const struct thread_table *threads = listing->threads;
    if (threads->peer_count < 2)
        return;
    g_autofree double *work = g_new0(double, threads->peer_count);
    for (uint32_t p = 0; p < listing->db->profile_count; p++) {
        if (threads->threads[p].peer != NO_PEER)
            work[threads->threads[p].peer] += threads->threads[p].by_activity[ACTIVITY_WORK];
    }
    double min = work[0], max = 0, sum = 0;
    for (uint32_t i = 0; i < threads->peer_count; i++) {
        min = MIN(min, work[i]);
        max = MAX(max, work[i]);
        sum += work[i];
    }
    enum metric_unit unit = listing->request->costs->columns[0].metric->unit;
    bool on_streams = listing->db->profiles[threads->peer_profiles[0]].kind == PROFILE_STREAM;
    data_table_note(
        listing->table, "%s over %u %s: min %s, mean %s, max %s.",
        unit == UNIT_SECONDS ? "Work" : "Outside MPI and OpenMP waits,", threads->peer_count,
        threads->peers_are_ranks ? "ranks"
        : on_streams             ? "streams"
                                 : "active threads",
        quantity_brief(unit, min).text, quantity_brief(unit, sum / threads->peer_count).text,
        quantity_brief(unit, max).text);
}

bool ranks_fill(struct data_table *table, const struct table_request *request, struct error *err)
{
    const struct costs *costs = request->costs;
    const struct thread_table *threads = thread_table_of(costs, err);
    if (!threads)
        return false;
    g_autofree struct creator *creators = creators_find(costs->db);
    const uint8_t *origins = origin_classify(costs->db);
    struct listing listing = {request, costs->db, threads, table, creators, .origins = origins};
    choose_columns(&listing);
    add_columns(&listing);
    for (uint32_t i = 0; i < costs->query->selected_count; i++) {
        if (is_listed(&listing, threads->order[i]))
            add_thread(&listing, threads->order[i]);
    }
    note_spread(&listing);
    uint32_t unlisted = costs->query->selected_count - data_table_row_count(table);
    if (unlisted)
        data_table_note(table, "%u %s %s in the total but not listed; %s lists all.", unlisted,
                        request->min_percent < 0 ? "idle" : "smaller",
                        unlisted == 1 ? "thread is" : "threads are",
                        request->min_percent < 0 ? "hpcreport --all-threads" : "--min-percent 0");
    return true;
}
