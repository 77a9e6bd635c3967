// The ranks view: a record for each thread.
#include "hpcmerge/report/data/tables.h"

#include "libcommon/analysis/views/creators.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/threads.h"

enum { CREATOR_FRAMES = 32 };

static void set_facts(struct records *records, const struct db_profile *profile)
{
    static const struct thread_facts unknown;
    const struct thread_facts *facts = profile->facts ? profile->facts : &unknown;
    records_number(records, facts->wall_ns ? (double)facts->wall_ns / 1e9 : NAN);
    records_number(records, facts->wall_ns ? (double)facts->cpu_ns / 1e9 : NAN);
    records_number(records, facts->wall_ns ? (double)facts->samples : NAN);
    records_text(records, profile->process ? profile->process->host : NULL);
    records_number(records, profile->process ? (double)profile->process->pid : NAN);
    records_text(records, profile->process ? profile->process->program : NULL);
}

static void set_creator(struct records *records, const uint8_t *origins, struct creator creator)
{
    const struct database *db = records->report->db;
    bool is_known = creator.context != NO_CONTEXT;
    g_autofree char *name = is_known ? database_profile_name(db, creator.profile) : NULL;
    g_autofree char *path =
        is_known ? creator_path(db, origins, creator.context, CREATOR_FRAMES) : NULL;
    records_text(records, name);
    records_text(records, path);
}

bool thread_records(struct records *records, struct error *err)
{
    const struct report *report = records->report;
    const struct thread_table *table = thread_table_of(report->costs, err);
    if (!table)
        return false;
    g_autofree struct creator *creators = creators_find(report->db);
    g_autofree uint8_t *origins = origin_classify(report->db);
    records_add_fields(
        records, (const char *[]){"name",   "rank",         "thread",      "active",     "total",
                                  "work",   "mpi",          "omp_barrier", "omp_lock",   "omp_idle",
                                  "helper", "wall_seconds", "cpu_seconds", "samples",    "host",
                                  "pid",    "program",      "created_by",  "created_at", NULL});
    records_begin(records, NULL);
    for (uint32_t i = 0; i < report->query->selected_count; i++) {
        uint32_t index = table->order[i];
        const struct db_profile *profile = &report->db->profiles[index];
        const struct thread_cost *cost = &table->threads[index];
        g_autofree char *name = database_profile_name(report->db, index);
        records_text(records, name);
        records_number(records, profile->rank == NO_RANK ? NAN : (double)profile->rank);
        records_number(records, profile->thread == NO_THREAD ? NAN : (double)profile->thread);
        records_flag(records, cost->is_active);
        records_number(records, cost->total);
        for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++)
            records_number(records, cost->by_activity[activity]);
        set_facts(records, profile);
        set_creator(records, origins, creators[index]);
    }
    records_end(records);
    return true;
}
