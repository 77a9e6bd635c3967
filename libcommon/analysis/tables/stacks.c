#include "libcommon/analysis/tables/stacks.h"

#include "libcommon/analysis/views/creators.h"
#include "libcommon/analysis/views/extent.h"
#include "libcommon/analysis/views/locks.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/positions.h"
#include "libcommon/analysis/views/quantity.h"

enum { SHOWN_FRAMES = 5, EXPORTED_FRAMES = 64, MEMBERS_WIDTH = 40, NOTED_LOCK_WAITS = 20 };

// Who waits for a lock is known without a timeline.
static bool knows_locks(const struct database *db)
{
    return metric_with_role(db, METRIC_LOCK_WAIT);
}

bool stacks_has_data(const struct database *db)
{
    return (db->trace_count > 0 || knows_locks(db)) && run_was_cut_short(db);
}

static const struct data_column columns[] = {
    {"who", "", .type = CELL_TEXT},        {"threads", .type = CELL_NUMBER},
    {"state", "state", .type = CELL_TEXT}, {NULL, "in", .type = CELL_TEXT},
    {NULL, "for", .type = CELL_TEXT},      {"function", .type = CELL_TEXT},
    {"file", .type = CELL_TEXT},           {"line", .type = CELL_NUMBER},
    {"seconds", .type = CELL_NUMBER},      {"path", "", .type = CELL_NOTE, .names_row = true},
    {"locks", .type = CELL_TEXT},
};

// Of the end of the run, by profile.
static GPtrArray *find_lock_waits(const struct query *query, struct error *err)
{
    OWNED(keyed_values) keyed = query->windowed ? NULL : keyed_values_open(query->db, err);
    if (!keyed && !query->windowed)
        return NULL;
    return locks_describe_awaited(query->db, keyed ?: &(struct keyed_values){0});
}

static void add_lock_waits(struct data_table *table, const struct thread_group *position,
                           const GPtrArray *waits)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < position->profiles->len; i++) {
        const char *wait = waits->pdata[g_array_index(position->profiles, uint32_t, i)];
        if (wait)
            g_string_append_printf(text, "%s%s", text->len ? "; " : "", wait);
    }
    data_table_text(table, text->len ? text->str : NULL);
}

static void note_lock_waits(struct data_table *table, const struct query *query,
                            const GPtrArray *waits)
{
    unsigned count = 0;
    for (uint32_t p = 0; p < waits->len; p++) {
        const char *wait = query_covers(query, p) ? waits->pdata[p] : NULL;
        if (wait && ++count <= NOTED_LOCK_WAITS)
            data_table_note(table, "%c%s.", g_ascii_toupper(*wait), wait + 1);
    }
    if (count > NOTED_LOCK_WAITS)
        data_table_note(table, "%u more wait for locks; json lists them.",
                        count - NOTED_LOCK_WAITS);
}

static void add_position(struct data_table *table, const struct table_request *request,
                         const uint8_t *origins, const struct thread_group *position)
{
    const struct database *db = request->costs->db;
    const struct db_context *site = &db->contexts[position->site];
    g_autofree char *members = position_members(db, position),
                    *place = position_place(db, position);
    g_autofree char *brief = list_cut(members, request->is_for_programs ? SIZE_MAX : MEMBERS_WIDTH,
                                      position->profiles->len);
    g_autofree char *path = creator_path(db, origins, site->frame,
                                         request->is_for_programs ? EXPORTED_FRAMES : SHOWN_FRAMES);
    data_table_text(table, brief);
    data_table_number(table, position->profiles->len);
    data_table_text(table, thread_state_name(position->state));
    data_table_text(table, place);
    data_table_link(table, position->site);
    data_table_text(table, quantity_duration(position->seconds).text);
    data_table_text(table,
                    position->context ? db->contexts[position->context].function->name : NULL);
    data_table_text(table, site->file && site->line ? site->file->path : NULL);
    data_table_number(table, site->file && site->line ? (double)site->line : NAN);
    data_table_number(table, position->seconds);
    data_table_text(table, path);
}

bool stacks_fill(struct data_table *table, const struct table_request *request, struct error *err)
{
    const struct database *db = request->costs->db;
    g_autoptr(GPtrArray) lock_waits = knows_locks(db) || database_has_traces(db, err)
                                          ? find_lock_waits(request->costs->query, err)
                                          : NULL;
    if (!lock_waits)
        return false;
    data_table_add_columns(table, columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) positions = positions_find(request->costs->query);
    const uint8_t *origins = origin_classify(db);
    bool has_unseen = false;
    for (unsigned i = 0; i < positions->len; i++) {
        const struct thread_group *position = &g_array_index(positions, struct thread_group, i);
        add_position(table, request, origins, position);
        add_lock_waits(table, position, lock_waits);
        has_unseen |= position->state == STATE_UNSEEN;
    }
    note_lock_waits(table, request->costs->query, lock_waits);
    if (db->trace_count == 0)
        data_table_note(table, "Without a timeline, only threads that wait for a lock are known. "
                               "hpcrun --detailed shows where all are.");
    if (has_unseen)
        data_table_note(table,
                        "A thread that is not running is shown where it was last sampled. If "
                        "it sleeps, hpcrun -e REALTIME shows where.");
    double step = thinned_step_seconds(db);
    if (step > 0)
        data_table_note(table, "The times are good to %s, the step of the timeline.",
                        quantity_duration(step).text);
    return true;
}
