// A view of libcommon/analysis/tables: its columns that have a key.
#include "hpcmerge/report/data/tables.h"

#include "libcommon/analysis/tables/table_views.h"

static void set_cell(struct records *records, const struct data_column *column, union cell cell)
{
    if (data_column_is_text(column))
        records_text(records, cell.text);
    else if (column->type == CELL_FLAG)
        records_flag(records, cell.number != 0);
    else
        records_number(records, cell.number);
}

bool plain_table_records(struct records *records, struct error *err)
{
    const struct report *report = records->report;
    struct table_request request = {report->costs, report->min_percent, .is_for_programs = true,
                                    .grouping = report->grouping};
    OWNED(data_table) table = table_view_compute(report->view.table, &request, err);
    if (!table)
        return false;
    for (unsigned i = 0; i < table->columns->len; i++)
        records_add_fields(records, (const char *[]){data_table_column(table, i)->key, NULL});
    records_begin(records, NULL);
    for (unsigned row = 0; row < data_table_row_count(table); row++) {
        for (unsigned i = 0; i < table->columns->len; i++) {
            if (data_table_column(table, i)->key)
                set_cell(records, data_table_column(table, i), data_table_row(table, row)[i]);
        }
    }
    records_end(records);
    return true;
}
