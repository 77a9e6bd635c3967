// A view of libcommon/analysis/tables: its columns that have a heading, a bar, and its notes.
#include "hpcmerge/report/text/views.h"

#include "libcommon/analysis/tables/table_views.h"
#include "libcommon/analysis/views/quantity.h"

enum { BAR_CELLS = 20 };

struct printer {
    const struct data_table *data;
    const struct screen *screen;
    struct table *table;
    enum metric_unit cost_unit;
    double largest_cost;
};

// Each activity has a character of its own, for screens without colour.
static const char *bar_cell(const struct screen *screen, enum activity activity)
{
    static const char *const blocks[ACTIVITY_COUNT] = {"█", "▒", "▓", "▚", "░",
                                                       "▞", "▄", "▀", "▖", "·"};
    static const char *const letters[ACTIVITY_COUNT] = {"#", "M", "b", "L", "i",
                                                        "G", "g", "l", "t", "."};
    return (screen->has_blocks ? blocks : letters)[activity];
}

static enum style bar_style(enum activity activity)
{
    static const enum style styles[ACTIVITY_COUNT] = {GREEN, RED,    MAGENTA, CYAN,   YELLOW,
                                                      CYAN,  YELLOW, MAGENTA, YELLOW, FAINT};
    return styles[activity];
}

static void add_header(const struct printer *printer)
{
    for (unsigned i = 0; i < printer->data->columns->len; i++) {
        const struct data_column *column = data_table_column(printer->data, i);
        if (!column->heading || column->type == CELL_NOTE)
            continue;
        g_autofree char *legend =
            g_strjoin(" ", bar_cell(printer->screen, column->activity), column->heading, NULL);
        table_cell(printer->table, column->type == CELL_TEXT ? LEFT : RIGHT,
                   column->is_in_bar ? bar_style(column->activity) : BOLD,
                   column->is_in_bar ? legend : column->heading);
    }
    table_end_row(printer->table, (struct table_tail){0});
}

static void add_bar(const struct printer *printer, const union cell *cells)
{
    table_cell(printer->table, LEFT, PLAIN, "");
    double sum = 0;
    for (unsigned i = 0, drawn = 0; i < printer->data->columns->len && printer->largest_cost > 0;
         i++) {
        const struct data_column *column = data_table_column(printer->data, i);
        if (!column->is_in_bar)
            continue;
        sum += cells[i].number;
        g_autoptr(GString) piece = g_string_new(NULL);
        for (; drawn < lround(BAR_CELLS * CLAMP(sum / printer->largest_cost, 0, 1)); drawn++)
            g_string_append(piece, bar_cell(printer->screen, column->activity));
        table_piece(printer->table, bar_style(column->activity), piece->str);
    }
}

static void add_number(const struct printer *printer, const struct data_column *column,
                       double number)
{
    struct quantity quantity =
        column->type == CELL_COST
            ? quantity_in_column(printer->cost_unit, number, printer->largest_cost)
            : quantity_in_column(column->unit, number, 1);
    table_cell(printer->table, RIGHT, number == 0 ? FAINT : PLAIN,
               isnan(number) ? "" : quantity.text);
}

static void add_row(const struct printer *printer, const union cell *cells)
{
    struct table_tail tail = {0};
    for (unsigned i = 0; i < printer->data->columns->len; i++) {
        const struct data_column *column = data_table_column(printer->data, i);
        if (!column->heading)
            continue;
        if (column->type == CELL_NOTE)
            tail = (struct table_tail){.note = cells[i].text, .keeps_note = column->names_row};
        else if (column->type == CELL_TEXT)
            table_cell(printer->table, LEFT, PLAIN, cells[i].text);
        else
            add_number(printer, column, cells[i].number);
    }
    add_bar(printer, cells);
    table_end_row(printer->table, tail);
}

bool plain_table_text(const struct report *report, const struct screen *screen, struct error *err)
{
    struct table_request request = {report->costs, .min_percent = report->min_percent,
                                    .grouping = report->grouping};
    OWNED(data_table) data = table_view_compute(report->view.table, &request, err);
    if (!data)
        return false;
    OWNED(table) table = table_new(screen, report->full_names);
    struct printer printer = {data, screen, table, report->costs->columns[0].metric->unit,
                              data_table_largest_cost(data)};
    add_header(&printer);
    for (unsigned row = 0; row < data_table_row_count(data); row++)
        add_row(&printer, data_table_row(data, row));
    struct cost_column own = {.metric = data->metric, .total = data->total};
    if (report->view.table->ignores_metric)
        text_heading_of(report, screen, &own, own.metric ? 1 : 0);
    else
        text_heading(report, screen);
    table_print(table);
    if (data->notes->len)
        fputc('\n', screen->out);
    for (unsigned i = 0; i < data->notes->len; i++)
        screen_line(screen, PLAIN, "%s", (const char *)data->notes->pdata[i]);
    return true;
}
