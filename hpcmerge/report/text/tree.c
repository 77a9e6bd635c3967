// Top-down, bottom-up, flat, loops and hot-path.
#include "hpcmerge/report/text/views.h"

#include "libcommon/analysis/views/loop_words.h"
#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/analysis/views/spread.h"

enum { HEADER_WIDTH = 20 };
static const double MIN_PERCENT = 0.5;

struct walk {
    const struct report *report;
    struct view *view;
    struct table *table;
    bool shows_spread;
    struct error *err;
    struct spread spread;           // of the last row
    const struct loop_costs *loops; // in their view
};

static void add_cost(struct table *table, const struct cost_column *column, enum style style,
                     double cost)
{
    table_cell(table, RIGHT, style,
               quantity_in_column(column->metric->unit, cost, column->total).text);
}

static void add_cost_or_blank(struct table *table, const struct cost_column *column, double cost)
{
    if (cost == 0)
        table_cell(table, RIGHT, PLAIN, "");
    else
        add_cost(table, column, PLAIN, cost);
}

static void add_derived(struct table *table, double value)
{
    table_cell(table, RIGHT, PLAIN, isnan(value) ? "" : quantity_derived(value).text);
}

static bool add_spread(struct walk *walk, const struct row *row)
{
    if (!view_repeats_parent(walk->view, row) &&
        !spread_of_row(walk->view, row, &walk->spread, walk->err))
        return false;
    const struct cost_column *column = walk->report->costs->columns;
    add_cost(walk->table, column, FAINT, walk->spread.min);
    add_cost(walk->table, column, FAINT, walk->spread.mean);
    add_cost(walk->table, column, FAINT, walk->spread.max);
    return true;
}

static bool add_row(struct row *row, void *closure)
{
    struct walk *walk = closure;
    const struct costs *costs = walk->report->costs;
    struct table *table = walk->table;
    for (unsigned i = 0; i < costs->column_count; i++) {
        add_cost_or_blank(table, &costs->columns[i], row->inclusive[i]);
        if (i == 0)
            text_percent(table, costs_percent(costs, row->inclusive[0]));
        add_cost_or_blank(table, &costs->columns[i], row->exclusive[i]);
        if (i == 0)
            text_percent(table, costs_percent(costs, row->exclusive[0]));
        if (i == 0 && walk->shows_spread && !add_spread(walk, row))
            return false;
    }
    for (unsigned i = 0; i < costs->query->formula_count; i++) {
        add_derived(table, formula_evaluate(costs->query->formulas[i], row->inclusive));
        add_derived(table, formula_evaluate(costs->query->formulas[i], row->exclusive));
    }
    g_autofree char *code =
        walk->loops ? loop_words(walk->loops, loop_costs_of_row(walk->loops, row)) : NULL;
    text_end_tree_row(walk->report, table, row, code);
    return true;
}

static void add_metric_names(const struct walk *walk)
{
    const struct query *query = walk->report->query;
    struct table *table = walk->table;
    unsigned first_blanks = walk->shows_spread ? 6 : 3;
    for (unsigned i = 0; i < query->metric_count + query->formula_count; i++) {
        g_autofree char *name = name_fold(
            i < query->metric_count ? query->metrics[i]->name
                                    : formula_name(query->formulas[i - query->metric_count]),
            HEADER_WIDTH);
        table_cell(table, RIGHT, BOLD, name);
        for (unsigned blank = 0; blank < (i == 0 ? first_blanks : 1); blank++)
            table_cell(table, RIGHT, PLAIN, "");
    }
    table_end_row(table, (struct table_tail){0});
}

static void add_header(const struct walk *walk)
{
    const struct query *query = walk->report->query;
    struct table *table = walk->table;
    unsigned count = query->metric_count + query->formula_count;
    if (count > 1)
        add_metric_names(walk);
    for (unsigned i = 0; i < 2 * count; i++) {
        table_cell(table, RIGHT, BOLD, i % 2 ? "excl." : "incl.");
        if (i < 2)
            table_cell(table, RIGHT, PLAIN, "");
        for (unsigned k = 0; i == 1 && walk->shows_spread && k < 3; k++)
            table_cell(table, RIGHT, BOLD, (const char *[]){"min", "mean", "max"}[k]);
    }
    table_end_row(table, (struct table_tail){0});
}

static void print_footnotes(const struct report *report, const struct screen *screen,
                            struct view_limits limits, struct spread_peers peers)
{
    g_autoptr(GString) notes = g_string_new(NULL);
    if (peers.count > 1)
        g_string_append_printf(notes, "Min, mean and max are of the inclusive %s, over %u %s. ",
                               report->query->metric_count + report->query->formula_count > 1
                                   ? report->query->metrics[0]->name
                                   : "cost",
                               peers.count,
                               peers.are_ranks ? "ranks (their active threads)" : "active threads");
    if (report->view.layout == LAYOUT_LOOPS)
        g_string_append(notes,
                        "A loop's exclusive cost takes in inlined calls, but no inner loops. ");
    if (limits.min_percent > 0)
        g_string_append_printf(notes, "Rows below %.2g%% are left out (--min-percent). ",
                               limits.min_percent);
    if (notes->len) {
        fputc('\n', screen->out);
        screen_line(screen, FAINT, "%s", g_strchomp(notes->str));
    }
}

bool tree_text(const struct report *report, const struct screen *screen, struct error *err)
{
    struct view_limits limits =
        report_limits(report, report->view.layout == LAYOUT_HOT_PATH ? 0 : MIN_PERCENT);
    // The threshold follows the focus, or a small focus would show nothing.
    if (report->min_percent < 0 && report->query->focused)
        limits.min_percent *=
            costs_percent(report->costs, report->costs->columns[0].inclusive[ROOT_CONTEXT]) / 100;
    struct spread_peers peers = spread_peers(report->costs);
    OWNED(view) view = report_open_view(report);
    OWNED(table) table = table_new(screen, report->full_names);
    OWNED(loop_costs)
    loops = report->view.layout == LAYOUT_LOOPS ? loop_costs_compute(report->costs) : NULL;
    struct walk walk = {report, view, table, peers.count > 1, .err = err, .loops = loops};
    add_header(&walk);
    unsigned header_rows = table_row_count(table);
    if (!report_walk(report, view, limits, add_row, &walk))
        return false;

    text_heading(report, screen);
    if (table_row_count(table) == header_rows) {
        screen_line(screen, PLAIN, "No %s has a cost%s.",
                    report->view.layout == LAYOUT_LOOPS ? "loop" : "function",
                    limits.min_percent > 0 ? " above the threshold (--min-percent)" : "");
        return true;
    }
    table_print(table);
    print_footnotes(report, screen, limits, peers);
    return true;
}
