// The hot lines in their text, with costs in the margin.
#include "hpcmerge/report/text/views.h"

#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/analysis/views/source_view.h"
#include "libcommon/analysis/views/statement.h"

enum { CONTEXT_LINES = 2, TAB_WIDTH = 4 };
static const double MIN_PERCENT = 1;

struct listing {
    const struct costs *costs;
    const struct file_cost *file;
    const struct source_text *text;
    struct table *table;
    const struct line_cost *next; // the first line with a cost that is not listed yet
    uint64_t listed_until;
};

static char *expand_tabs(const char *text)
{
    GString *expanded = g_string_new(NULL);
    for (; *text; text++) {
        if (*text == '\t')
            g_string_append_printf(expanded, "%*s", (int)(TAB_WIDTH - expanded->len % TAB_WIDTH),
                                   "");
        else
            g_string_append_c(expanded, *text);
    }
    return g_string_free(expanded, false);
}

static void add_line(struct listing *listing, uint32_t number)
{
    static const struct line_cost no_cost;
    const struct line_cost *end = listing->file->lines + listing->file->line_count;
    while (listing->next < end && listing->next->line < number)
        listing->next++;
    const struct line_cost *cost =
        listing->next < end && listing->next->line == number ? listing->next : &no_cost;
    const struct cost_column *column = listing->costs->columns;
    const char *source = source_text_line(listing->text, number);
    if (!source && cost == &no_cost)
        return;

    struct table *table = listing->table;
    text_percent(table, costs_percent(listing->costs, cost->inclusive));
    text_percent(table, costs_percent(listing->costs, cost->exclusive));
    table_cell(table, RIGHT, PLAIN,
               cost->exclusive == 0
                   ? ""
                   : quantity_in_column(column->metric->unit, cost->exclusive, column->total).text);
    table_number(table, FAINT, "%u", number);
    g_autofree char *code = source ? expand_tabs(source) : name_stem(cost->function->name);
    g_autofree char *callee =
        cost->callee_cost > cost->exclusive / 2 ? name_brief(cost->callee->name) : NULL;
    g_autofree char *text = callee ? g_strdup_printf("%s  -> %s", code, callee) : g_strdup(code);
    table_end_row(table, (struct table_tail){.text = text});
}

static void add_passage(struct listing *listing, uint32_t hot_line)
{
    uint64_t around = listing->text ? CONTEXT_LINES : 0;
    uint64_t start = statement_first_line(listing->text, listing->file->file, hot_line);
    uint64_t first = MAX(start > around ? start - around : 1, listing->listed_until + 1);
    if (listing->text && listing->listed_until && first > listing->listed_until + 1)
        table_end_row(listing->table, (struct table_tail){0});
    listing->listed_until = MIN(hot_line + around, UINT32_MAX);
    for (uint64_t number = first; number <= listing->listed_until; number++)
        add_line(listing, (uint32_t)number);
}

static bool print_file(const struct report *report, const struct screen *screen,
                       const struct costs *costs, const struct file_cost *file)
{
    double min_percent = report_limits(report, MIN_PERCENT).min_percent;
    if (costs_percent(costs, file->exclusive) < min_percent)
        return false;
    OWNED(source_text) text = source_text_load(report->db, file->file);
    OWNED(table) table = table_new(screen, true);
    for (unsigned i = 0; i < 4; i++)
        table_cell(table, RIGHT, BOLD, (const char *[]){"inclusive", "exclusive", "", "line"}[i]);
    table_end_row(table, (struct table_tail){0});
    struct listing listing = {costs, file, text, table, file->lines, 0};
    for (uint32_t i = 0; i < file->line_count; i++) {
        if (costs_percent(costs, file->lines[i].inclusive) >= min_percent)
            add_passage(&listing, file->lines[i].line);
    }
    if (!listing.listed_until)
        return false;
    screen_line(screen, CYAN, "%s: %.1f%%%s", file->file->path,
                costs_percent(costs, file->exclusive),
                text ? "" : " (the database has no copy of it that can be read)");
    table_print(table);
    fputc('\n', screen->out);
    return true;
}

bool source_text(const struct report *report, const struct screen *screen, struct error *err)
{
    OWNED(costs) costs = report_source_costs(report, err);
    if (!costs)
        return false;
    OWNED(source_view) view = source_view_compute(costs);
    text_heading(report, screen);
    bool printed = false;
    for (uint32_t i = 0; i < view->file_count; i++)
        printed |= print_file(report, screen, costs, &view->files[i]);
    if (!printed && view->file_count)
        screen_line(screen, PLAIN, "No line has a cost above the threshold (--min-percent).");
    double unplaced = costs_percent(costs, view->without_line);
    if (unplaced >= MIN_PERCENT || !view->file_count)
        screen_line(
            screen, FAINT,
            "%.1f%% lies outside any known source line: see --view flat, or compile with -g.",
            unplaced);
    return true;
}
