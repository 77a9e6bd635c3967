#include "libcommon/analysis/tables/lock_table.h"

#include "libcommon/analysis/views/locks.h"
#include "libcommon/analysis/views/names.h"

static const struct data_column columns[] = {
    {"seconds", "wait (s)", CELL_NUMBER, .unit = UNIT_SECONDS},
    {"waits", "waits", .type = CELL_NUMBER},
    {"holder", "mostly held in", .type = CELL_TEXT},
    {"holder_place", "", .type = CELL_TEXT},
    {"waiter", "mostly awaited in", .type = CELL_TEXT},
    {"waiter_place", "", .type = CELL_TEXT},
    {"lock", "", .type = CELL_NOTE, .names_row = true},
};

bool lock_table_has_data(const struct database *db)
{
    const struct db_metric *metric = metric_with_role(db, METRIC_LOCK_WAIT);
    return metric && metric_total(db, metric) > 0;
}

static void add_place(struct data_table *table, const struct costs *costs, const GPtrArray *values)
{
    uint32_t context = keyed_slowest_place(costs, values);
    const struct db_context *at = &costs->contexts[context];
    g_autofree char *function = context == ROOT_CONTEXT ? NULL : name_brief(at->function->name);
    g_autofree char *place = at->file && at->line ? place_brief(costs->db, context) : NULL;
    data_table_text(table, function);
    data_table_link(table, context);
    data_table_text(table, place);
}

bool lock_table_fill(struct data_table *table, const struct table_request *request,
                     struct error *err)
{
    const struct query *query = request->costs->query;
    if (!table_request_check_whole_run(request, METRIC_LOCK_WAIT, "locks", "PTHREAD_WAIT", err))
        return false;
    OWNED(costs) costs = costs_outline(query, query->expand ? SHOW_LIBRARIES : HIDE_LIBRARIES);
    OWNED(locks) locks = locks_compute(costs, err);
    if (!locks)
        return false;
    table->metric = metric_with_role(query->db, METRIC_LOCK_WAIT);
    table->total = locks->all.seconds;
    data_table_add_columns(table, columns, G_N_ELEMENTS(columns));
    for (unsigned i = 0; i < locks->each->len; i++) {
        const struct lock_waits *lock = &g_array_index(locks->each, struct lock_waits, i);
        if (!table_takes_row(table, request, lock->seconds / locks->all.seconds,
                             locks->each->len - i))
            break;
        data_table_number(table, lock->seconds);
        data_table_number(table, lock->count);
        if (lock_is_mostly_held_elsewhere(lock)) {
            data_table_text(table, "<another process>");
            data_table_text(table, NULL);
        } else {
            add_place(table, costs, lock->holders);
        }
        add_place(table, costs, lock->waiters);
        data_table_text(table, lock->name);
    }
    if (locks->each->len == 0)
        data_table_note(table, "No thread waited for a lock.");
    return true;
}
