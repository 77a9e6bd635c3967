#include "libcommon/analysis/viewer/plain_table.h"

#include "libcommon/analysis/views/json_forms.h"
#include "libcommon/analysis/views/quantity.h"

#include <math.h>
#include <string.h>

static bool is_sent(const struct data_column *column)
{
    return column->heading || column->is_in_bar;
}

static json_t *describe_columns(const struct data_table *table, enum metric_unit cost_unit)
{
    json_t *columns = json_array();
    for (unsigned i = 0; i < table->columns->len; i++) {
        const struct data_column *column = data_table_column(table, i);
        const char *unit = quantity_unit_name(column->type == CELL_COST ? cost_unit : column->unit);
        if (is_sent(column))
            json_array_append_new(
                columns, json_pack("{ss?ss?ss?}", "heading", column->heading, "unit",
                                   data_column_is_text(column) ? NULL : unit, "activity",
                                   column->is_in_bar ? activity_name(column->activity) : NULL));
    }
    return columns;
}

static json_t *describe_row(const struct data_table *table, const union cell *cells)
{
    json_t *row = json_array();
    for (unsigned i = 0; i < table->columns->len; i++) {
        const struct data_column *column = data_table_column(table, i);
        if (is_sent(column))
            json_array_append_new(row, data_column_is_text(column)
                                           ? json_form_text(cells[i].text)
                                           : json_form_number(cells[i].number));
    }
    return row;
}

struct order {
    const struct data_table *table;
    unsigned column;
    int sign;
};

// Numbers descend and texts ascend, as in the page.
static int by_cell(const void *left, const void *right, void *closure)
{
    const struct order *order = closure;
    union cell a = data_table_row(order->table, *(const unsigned *)left)[order->column];
    union cell b = data_table_row(order->table, *(const unsigned *)right)[order->column];
    if (data_column_is_text(data_table_column(order->table, order->column)))
        return order->sign * strverscmp(a.text ?: "", b.text ?: "");
    double x = isnan(a.number) ? 0 : a.number, y = isnan(b.number) ? 0 : b.number;
    return order->sign * ((x < y) - (x > y));
}

// The numbers of the rows to send.
static GArray *choose_rows(const struct data_table *table, const char *sort)
{
    GArray *chosen = g_array_new(false, false, sizeof(unsigned));
    for (unsigned row = 0; row < data_table_row_count(table); row++)
        g_array_append_val(chosen, row);
    for (unsigned i = 0; sort && i < table->columns->len; i++) {
        bool is_reversed = *sort == '-';
        if (!g_strcmp0(data_table_column(table, i)->heading, sort + is_reversed))
            g_array_sort_with_data(chosen, by_cell,
                                   &(struct order){table, i, is_reversed ? -1 : 1});
    }
    return g_array_set_size(chosen, MIN(chosen->len, MAX_PLAIN_ROWS));
}

static json_t *describe_links(const struct data_table *table, const GArray *chosen,
                              const struct database *db)
{
    g_autofree unsigned *numbers = g_new0(unsigned, data_table_row_count(table) + 1); // from 1
    for (unsigned i = 0; i < chosen->len; i++)
        numbers[g_array_index(chosen, unsigned, i)] = i + 1;
    json_t *links = json_array();
    for (unsigned i = 0; i < table->links->len; i++) {
        struct cell_link link = g_array_index(table->links, struct cell_link, i);
        unsigned number = numbers[link.cell / table->columns->len], column = 0;
        for (unsigned before = 0; before < link.cell % table->columns->len; before++)
            column += is_sent(data_table_column(table, before));
        const struct db_context *at = &db->contexts[link.context];
        if (number)
            json_array_append_new(links,
                                  json_pack("{sisisIss?sI}", "row", number - 1, "column", column,
                                            "context", (json_int_t)link.context, "file",
                                            at->file && at->line ? at->file->path : NULL, "line",
                                            (json_int_t)at->line));
    }
    return links;
}

json_t *plain_table_describe(const struct table_view *view, const struct analysis *analysis,
                             const char *sort, struct error *err)
{
    OWNED(costs) costs = costs_compute(analysis->query, SHOW_LIBRARIES, err);
    // A page has room for every file, lock and call. Among the ranks, 0 would add the idle threads.
    struct table_request request = {costs, .min_percent = view->ignores_metric ? 0 : -1};
    OWNED(data_table) table = costs ? table_view_compute(view, &request, err) : NULL;
    json_t *heat_map = table && view->heat_map ? view->heat_map(analysis->query, err) : json_null();
    if (!table || !heat_map)
        return NULL;
    unsigned count = data_table_row_count(table);
    if (count > MAX_PLAIN_ROWS)
        data_table_note(
            table, "These are the first %d of %u rows; hpcreport --view %s --format csv has all.",
            MAX_PLAIN_ROWS, count, view->name);
    json_t *rows = json_array(), *notes = json_array();
    g_autoptr(GArray) chosen = choose_rows(table, sort);
    for (unsigned i = 0; i < chosen->len; i++)
        json_array_append_new(
            rows, describe_row(table, data_table_row(table, g_array_index(chosen, unsigned, i))));
    for (unsigned i = 0; i < table->notes->len; i++)
        json_array_append_new(notes, json_form_text(table->notes->pdata[i]));

    json_t *answer = analysis_answer(analysis, "rows", rows);
    json_object_set_new(answer, "columns", describe_columns(table, costs->columns[0].metric->unit));
    json_object_set_new(answer, "largest", json_form_number(data_table_largest_cost(table)));
    json_object_set_new(answer, "links", describe_links(table, chosen, costs->db));
    json_object_set_new(answer, "isCut", json_boolean(count > MAX_PLAIN_ROWS));
    json_object_set_new(answer, "notes", notes);
    json_object_set_new(answer, "heatMap", heat_map);
    return answer;
}
