#include "libcommon/analysis/tables/stacks.h"

#include "libcommon/analysis/views/creators.h"
#include "libcommon/analysis/views/extent.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/positions.h"
#include "libcommon/analysis/views/quantity.h"

enum { SHOWN_FRAMES = 5, EXPORTED_FRAMES = 64, MEMBERS_WIDTH = 40 };

bool stacks_has_data(const struct database *db)
{
    return db->trace_count > 0 && run_was_cut_short(db);
}

static const struct data_column columns[] = {
    {"who", "", .type = CELL_TEXT},        {"threads", .type = CELL_NUMBER},
    {"state", "state", .type = CELL_TEXT}, {NULL, "in", .type = CELL_TEXT},
    {NULL, "for", .type = CELL_TEXT},      {"function", .type = CELL_TEXT},
    {"file", .type = CELL_TEXT},           {"line", .type = CELL_NUMBER},
    {"seconds", .type = CELL_NUMBER},      {"path", "", .type = CELL_NOTE},
};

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
    if (!database_has_traces(db, err))
        return false;
    data_table_add_columns(table, columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) positions = positions_find(request->costs->query);
    g_autofree uint8_t *origins = origin_classify(db);
    bool has_unseen = false;
    for (unsigned i = 0; i < positions->len; i++) {
        const struct thread_group *position = &g_array_index(positions, struct thread_group, i);
        add_position(table, request, origins, position);
        has_unseen |= position->state == STATE_UNSEEN;
    }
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
