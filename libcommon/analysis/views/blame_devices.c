#include "libcommon/analysis/views/blame_devices.h"

#include "libcommon/analysis/views/blame_walk.h"
#include "libcommon/formats/database/trace.h"

static struct blame_team *team_of_device(GArray *teams, int64_t id, const struct database *db)
{
    for (unsigned i = 0; i < teams->len; i++) {
        struct blame_team *team = &g_array_index(teams, struct blame_team, i);
        const struct db_trace *stream = team->streams ? team->streams->pdata[0] : NULL;
        if (stream && db->profiles[stream->profile].facts->device_id == id)
            return team;
    }
    struct blame_team team = {BLAME_DEVICE, g_ptr_array_new(), .streams = g_ptr_array_new(),
                              .from_ns = UINT64_MAX};
    return &g_array_index(g_array_append_val(teams, team), struct blame_team, teams->len - 1);
}

static void add_stream(const struct database *db, const struct db_trace *stream, GPtrArray *issuers,
                       GArray *teams)
{
    const struct db_profile *profile = &db->profiles[stream->profile];
    struct blame_team *team = team_of_device(teams, profile->facts->device_id, db);
    const struct db_trace *last =
        team->streams->len ? team->streams->pdata[team->streams->len - 1] : NULL;
    for (unsigned i = 0; i < issuers->len; i++)
        if (!last || db->profiles[last->profile].process != profile->process)
            g_ptr_array_add(team->traces, issuers->pdata[i]);
    g_ptr_array_add(team->streams, (void *)stream);
    uint64_t origin_ns = (uint64_t)profile->process->start_ns + profile->process->clock_offset_ns;
    if (profile->facts->first_kernel_ns)
        team->from_ns = MIN(team->from_ns, origin_ns + profile->facts->first_kernel_ns);
    team->to_ns = MAX(team->to_ns, origin_ns + profile->facts->last_operation_ns);
}

// A process's streams follow its threads.
void blame_add_device_teams(const struct database *db, const struct db_trace *const *traces,
                            uint32_t count, GArray *teams)
{
    for (uint32_t first = 0, end; db->run && first < count; first = end) {
        const struct process_facts *process = db->profiles[traces[first]->profile].process;
        g_autoptr(GPtrArray) issuers = g_ptr_array_new();
        for (end = first; end < count && db->profiles[traces[end]->profile].process == process;
             end++)
            if (db->profiles[traces[end]->profile].facts->gpu_calls)
                g_ptr_array_add(issuers, (void *)traces[end]);
        for (const struct db_trace *trace = traces[first];
             issuers->len && trace < db->traces + db->trace_count &&
             db->profiles[trace->profile].process == process;
             trace++)
            if (db->profiles[trace->profile].kind == PROFILE_STREAM)
                add_stream(db, trace, issuers, teams);
    }
}

bool blame_device_is_idle(const struct database *db, const struct blame_team *team,
                          uint64_t date_ns)
{
    if (date_ns < team->from_ns || date_ns >= team->to_ns)
        return false;
    for (unsigned i = 0; i < team->streams->len; i++) {
        const struct db_trace *stream = team->streams->pdata[i];
        uint64_t records = trace_count_until(stream, date_ns + JITTER_NS);
        if (records && trace_context(db, stream, records - 1) != ROOT_CONTEXT)
            return false;
    }
    return true;
}
