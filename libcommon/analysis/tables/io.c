#include "libcommon/analysis/tables/io.h"

#include "libcommon/analysis/views/files.h"
#include "libcommon/analysis/views/quantity.h"

enum { RANKS_WIDTH = 16 };

bool io_has_data(const struct database *db)
{
    return metric_with_role(db, METRIC_IO_TIME);
}

static void add_columns(struct data_table *table, bool has_ranks)
{
    const struct data_column columns[] = {
        {"seconds", "time (s)", CELL_NUMBER, .unit = UNIT_SECONDS},
        {"reads", "reads", .type = CELL_NUMBER},
        {"bytes_read", "bytes read", CELL_NUMBER, .unit = UNIT_BYTES},
        {"writes", "writes", .type = CELL_NUMBER},
        {"bytes_written", "written", CELL_NUMBER, .unit = UNIT_BYTES},
        {"opens", "opens", .type = CELL_NUMBER},
        {"closes", .type = CELL_NUMBER},
        {"stats", .type = CELL_NUMBER},
        {"seeks", .type = CELL_NUMBER},
        {"syncs", .type = CELL_NUMBER},
        {"other_calls", .type = CELL_NUMBER},
        {NULL, "others", .type = CELL_NUMBER},
        {"calls", .type = CELL_NUMBER},
        {"bytes_per_second", .type = CELL_NUMBER},
        {NULL, "rate", .type = CELL_TEXT},
        {"ranks", has_ranks ? "ranks" : NULL, .type = CELL_TEXT},
        {"place", "mostly from", .type = CELL_TEXT},
        {"files", .type = CELL_NUMBER},
        {"path", .type = CELL_TEXT},
        {NULL, "", .type = CELL_NOTE, .names_row = true},
    };
    data_table_add_columns(table, columns, G_N_ELEMENTS(columns));
}

static char *list_ranks(const struct database *db, const struct file_group *group, bool is_whole)
{
    g_autoptr(GArray) ranks = g_array_new(false, false, sizeof(int32_t));
    for (unsigned i = 0; i < group->values->len; i++) {
        int32_t rank =
            db->profiles[((const struct keyed_value *)group->values->pdata[i])->profile].rank;
        if (rank != NO_RANK &&
            (!ranks->len || rank != g_array_index(ranks, int32_t, ranks->len - 1)))
            g_array_append_val(ranks, rank);
    }
    g_autofree char *list = number_ranges(ranks);
    return list ? list_cut(list, is_whole ? SIZE_MAX : RANKS_WIDTH, ranks->len) : NULL;
}

static void add_group(struct data_table *table, const struct table_request *request,
                      const struct costs *costs, const struct file_group *group)
{
    const struct call_sums *by_call = group->by_call;
    data_table_number(table, group->all.seconds);
    double others = 0;
    for (enum file_call call = 0; call < FILE_CALL_COUNT; call++) {
        data_table_number(table, by_call[call].count);
        if (call <= FILE_WRITE)
            data_table_number(table, by_call[call].bytes);
        others += call > FILE_OPEN ? by_call[call].count : 0;
    }
    data_table_number(table, others);
    data_table_number(table, group->all.count);
    double rate = group->all.bytes > 0 && group->all.seconds > 0
                      ? group->all.bytes / group->all.seconds
                      : NAN;
    g_autofree char *speed =
        g_strdup_printf("%s/s", quantity_brief(UNIT_BYTES, isnan(rate) ? 0 : rate).text);
    data_table_number(table, round(rate));
    data_table_text(table, isnan(rate) ? NULL : speed);
    g_autofree char *ranks = list_ranks(costs->db, group, request->is_for_programs);
    data_table_text(table, ranks);
    uint32_t slowest = file_group_place(costs, group);
    g_autofree char *place = place_brief(costs->db, slowest);
    data_table_text(table, place);
    data_table_link(table, slowest);
    data_table_number(table, group->file_count ? (double)group->file_count : NAN);
    data_table_text(table, group->name);
    g_autofree char *note = g_strdup_printf("%s (%u files)", group->name, group->file_count);
    data_table_text(table, group->file_count > 1 ? note : group->name);
}

bool io_fill(struct data_table *table, const struct table_request *request, struct error *err)
{
    const struct query *query = request->costs->query;
    if (!table_request_check_whole_run(request, METRIC_IO_TIME, "files", "IO", err))
        return false;
    OWNED(costs) costs = costs_outline(query, HIDE_LIBRARIES);
    OWNED(files) files = files_compute(costs, err);
    if (!files)
        return false;
    bool has_ranks = false;
    for (uint32_t p = 0; p < query->db->profile_count; p++)
        has_ranks |= query->db->profiles[p].rank != NO_RANK;
    add_columns(table, has_ranks);

    const struct file_group *groups = (const void *)files->groups->data;
    unsigned count = files->groups->len;
    double seconds = 0;
    for (unsigned i = 0; i < count; i++)
        seconds += groups[i].all.seconds;
    for (unsigned i = 0;
         i < count && table_takes_row(table, request, groups[i].all.seconds / seconds, count - i);
         i++)
        add_group(table, request, costs, &groups[i]);
    return true;
}
