// What --diff and --scaling print: the wall time, the total, and the largest changes.
#include "hpcmerge/report/text/views.h"

#include "libcommon/analysis/compare/compare.h"
#include "libcommon/analysis/views/quantity.h"

enum { ROWS_BESIDE_THE_LIST = 14, SHORTEST_LIST = 10 }; // of the summary
static const double MIN_PERCENT = 0.5, NOTABLE_BLOCKED_POINTS = 15;

struct walk {
    const struct report *report;
    struct table *table;
    double smallest; // of the changes that the summary lists
    double listed;   // their sum
    size_t most;     // their number
    unsigned left_out;
};

static enum style change_style(double change, bool is_real)
{
    return !is_real ? FAINT : change > 0 ? RED : GREEN;
}

static void add_total(struct table *table, const char *name, enum metric_unit unit, double base,
                      double now, bool is_real)
{
    table_cell(table, LEFT, BOLD, name);
    table_cell(table, RIGHT, PLAIN, quantity_brief(unit, base).text);
    table_cell(table, LEFT, FAINT, "->");
    table_cell(table, RIGHT, PLAIN, quantity_brief(unit, now).text);
    enum style style = change_style(now - base, is_real);
    table_number(table, style, "%c%s", now < base ? '-' : '+',
                 quantity_brief(unit, fabs(now - base)).text);
    if (base > 0)
        table_number(table, style, "%+.1f%%", 100 * (now - base) / base);
    table_end_row(table, (struct table_tail){
                             .note = is_real || now == base ? NULL : "within sampling noise"});
}

static char *describe_run(const struct compared_run *run)
{
    GString *size = g_string_new(NULL);
    if (run->ranks)
        list_append_count(size, run->ranks, "rank", "ranks");
    if (run->ranks != run->active_threads)
        list_append_count(size, run->active_threads, "active thread", "active threads");
    if (run->extent.runs > 1)
        list_append(size, "%u runs together", run->extent.runs);
    if (run->query->idle_count)
        list_append(size, "without %u idle, which --all-threads keeps", run->query->idle_count);
    g_autofree char *list = g_string_free(size, false);
    return g_strdup_printf("%s (%s)", run->query->db->path, list);
}

static double total_change(const struct costs *costs)
{
    return costs->columns[COLUMN_NEW].inclusive[ROOT_CONTEXT] -
           costs->columns[COLUMN_BASE].inclusive[ROOT_CONTEXT];
}

static void print_efficiency(const struct costs *costs, const struct screen *screen)
{
    const struct comparison *comparison = costs->comparison;
    const struct compared_run *now = &comparison->runs[COLUMN_NEW],
                              *base = &comparison->runs[COLUMN_BASE];
    double growth = (double)now->active_threads / base->active_threads;
    double speedup = base->extent.wall_seconds / now->extent.wall_seconds;
    double loss = costs_percent(costs, total_change(costs));
    g_autoptr(GString) text = g_string_new(NULL);
    if (isfinite(speedup) && comparison->kind == COMPARE_STRONG_SCALING)
        g_string_printf(text, "Speedup %.2f on %.3g times the threads: efficiency %.0f%%. ",
                        speedup, growth, 100 * speedup / growth);
    else if (isfinite(speedup))
        g_string_printf(text, "Efficiency %.0f%% on %.3g times the threads. ", 100 * speedup,
                        growth);
    g_string_append_printf(text, "Scalability loss: %.1f%% of this run's cost.", loss);
    if (growth <= 1)
        g_string_append(text, " The base should be the run on fewer ranks or threads.");
    fputc('\n', screen->out);
    screen_line(screen, PLAIN, "%s", text->str);
}

// It explains a wall time that did not follow the metric.
static void print_blocked_time(const struct costs *costs, const struct screen *screen)
{
    double now = costs->comparison->runs[COLUMN_NEW].blocked_percent;
    double base = costs->comparison->runs[COLUMN_BASE].blocked_percent;
    if (fabs(now - base) >= NOTABLE_BLOCKED_POINTS &&
        costs->columns[COLUMN_NEW].metric->unit != UNIT_BYTES)
        screen_line(screen, YELLOW,
                    "Threads were off the CPU for %.0f%% of the wall time, against %.0f%% in the "
                    "base: they slept, did I/O or shared cores.",
                    now, base);
}

static void print_totals(const struct report *report, const struct screen *screen)
{
    static const char *const titles[] = {"Difference", "Strong scaling", "Weak scaling"};
    const struct costs *costs = report->costs;
    const struct compared_run *runs = costs->comparison->runs;
    g_autofree char *base = describe_run(&runs[COLUMN_BASE]),
                    *now = describe_run(&runs[COLUMN_NEW]);
    g_autofree char *choices = text_choices(report);
    screen_line(screen, BOLD, "%s from %s to %s%s%s", titles[costs->comparison->kind], base, now,
                *choices ? "; " : "", choices);
    fputc('\n', screen->out);

    OWNED(table) table = table_new(screen, true);
    if (isfinite(runs[COLUMN_BASE].extent.wall_seconds + runs[COLUMN_NEW].extent.wall_seconds))
        add_total(table, "wall time", UNIT_SECONDS, runs[COLUMN_BASE].extent.wall_seconds,
                  runs[COLUMN_NEW].extent.wall_seconds, compare_wall_time_changed(costs));
    const struct db_metric *metric = costs->columns[COLUMN_NEW].metric;
    bool is_weak = costs->comparison->kind == COMPARE_WEAK_SCALING;
    double threads = is_weak ? runs[COLUMN_NEW].active_threads : 1;
    double base_cost = costs->columns[COLUMN_BASE].inclusive[ROOT_CONTEXT];
    double new_cost = costs->columns[COLUMN_NEW].inclusive[ROOT_CONTEXT];
    bool is_multiplexed =
        metric->facts.multiplexed || costs->columns[COLUMN_BASE].metric->facts.multiplexed;
    g_autofree char *name = g_strconcat(metric->name, is_weak ? " per thread" : "",
                                        is_multiplexed ? " (multiplexed)" : "", NULL);
    add_total(table, name, metric->unit, base_cost / threads, new_cost / threads,
              compare_is_significant(costs, new_cost, base_cost));
    table_print(table);
    if (costs->comparison->kind != COMPARE_DIFFERENCE)
        print_efficiency(costs, screen);
    print_blocked_time(costs, screen);
    fputc('\n', screen->out);
}

static bool is_real_change(const struct costs *costs, const double *pair)
{
    return compare_is_significant(costs, pair[COLUMN_NEW], pair[COLUMN_BASE]);
}

static void add_change(const struct costs *costs, struct table *table, const double *pair)
{
    enum metric_unit unit = costs->columns[COLUMN_NEW].metric->unit;
    double total = MAX(costs->columns[COLUMN_NEW].total, costs->columns[COLUMN_BASE].total);
    double change = pair[COLUMN_NEW] - pair[COLUMN_BASE];
    bool is_real = is_real_change(costs, pair), is_blank = pair[COLUMN_NEW] == 0 && change == 0;
    if (!is_real)
        table_cell(table, RIGHT, FAINT, is_blank ? "" : "~");
    else if (costs->comparison->kind == COMPARE_DIFFERENCE)
        table_number(table, change_style(change, true), "%s%s", change > 0 ? "+" : "",
                     quantity_in_column(unit, change, total).text);
    else
        table_number(table, change_style(change, true), "%.1f%%", costs_percent(costs, change));
    table_cell(table, RIGHT, FAINT,
               is_blank ? "" : quantity_in_column(unit, pair[COLUMN_BASE], total).text);
    table_cell(table, RIGHT, FAINT,
               is_blank ? "" : quantity_in_column(unit, pair[COLUMN_NEW], total).text);
}

static bool add_row(struct row *row, void *closure)
{
    struct walk *walk = closure;
    const struct costs *costs = walk->report->costs;
    if (walk->report->view.layout == LAYOUT_SUMMARY) {
        if (!is_real_change(costs, row->exclusive))
            return true;
        if (fabs(row->exclusive[COLUMN_NEW] - row->exclusive[COLUMN_BASE]) < walk->smallest ||
            table_row_count(walk->table) > walk->most) {
            walk->left_out++;
            return true;
        }
        walk->listed += row->exclusive[COLUMN_NEW] - row->exclusive[COLUMN_BASE];
    } else {
        add_change(costs, walk->table, row->inclusive);
    }
    add_change(costs, walk->table, row->exclusive);
    text_end_tree_row(walk->report, walk->table, row, NULL);
    return true;
}

static void add_header(const struct report *report, struct table *table)
{
    bool is_loss = report->costs->comparison->kind != COMPARE_DIFFERENCE;
    for (unsigned i = report->view.layout == LAYOUT_SUMMARY; i < 2; i++) {
        table_number(table, BOLD, "%s %s", i ? "excl." : "incl.", is_loss ? "loss" : "change");
        table_cell(table, RIGHT, BOLD,
                   report->costs->comparison->kind == COMPARE_WEAK_SCALING ? "ideal" : "base");
        table_cell(table, RIGHT, BOLD, "now");
    }
    table_end_row(table, (struct table_tail){0});
}

static void tell_the_rest(const struct walk *walk, GString *notes)
{
    const struct costs *costs = walk->report->costs;
    double rest = total_change(costs) - walk->listed;
    if (costs->comparison->kind != COMPARE_DIFFERENCE)
        g_string_printf(notes, "The other functions make up %.1f%%", costs_percent(costs, rest));
    else
        g_string_printf(notes, "The other functions make up %s%s", rest > 0 ? "+" : "",
                        quantity_brief(costs->columns[COLUMN_NEW].metric->unit, rest).text);
    g_string_append_printf(notes,
                           ", each %swithin sampling noise. More: --view top-down, loops; lines "
                           "with --view flat --depth 2.",
                           walk->left_out ? "by less or " : "");
}

static void print_footnotes(const struct walk *walk, const struct screen *screen)
{
    const struct compared_run *runs = walk->report->costs->comparison->runs;
    g_autoptr(GString) notes = g_string_new(NULL);
    if (walk->report->view.layout != LAYOUT_SUMMARY)
        g_string_append(notes, "~ marks a difference within sampling noise.");
    else if (table_row_count(walk->table) > 1)
        tell_the_rest(walk, notes);
    if (runs[COLUMN_NEW].period_is_assumed || runs[COLUMN_BASE].period_is_assumed)
        g_string_append(notes, " A run does not record its sampling period, so that is assumed "
                               "from its smallest cost.");
    if (notes->len) {
        fputc('\n', screen->out);
        screen_line(screen, FAINT, "%s", g_strchug(notes->str));
    }
}

// An empty table must not read as if the totals above it had stayed.
static void print_absence(const struct walk *walk, const struct screen *screen)
{
    const struct costs *costs = walk->report->costs;
    const char *item = walk->report->view.layout == LAYOUT_LOOPS ? "loop" : "function";
    const char *degree = walk->left_out ? "much" : "beyond sampling noise";
    if (compare_is_significant(costs, costs->columns[COLUMN_NEW].inclusive[ROOT_CONTEXT],
                               costs->columns[COLUMN_BASE].inclusive[ROOT_CONTEXT]))
        screen_line(screen, PLAIN, "The total changed, though no single %s did %s.", item, degree);
    else if (compare_wall_time_changed(costs))
        screen_line(screen, PLAIN, "The wall time changed. No %s changed %s in %s.", item, degree,
                    costs->columns[COLUMN_NEW].metric->name);
    else
        screen_line(screen, PLAIN, "No %s changed %s.", item, degree);
}

bool comparison_text(const struct report *report, const struct screen *screen,
                     G_GNUC_UNUSED struct error *err)
{
    const struct costs *costs = report->costs;
    struct view_limits limits = report_limits(report, MIN_PERCENT);
    OWNED(view) view = report_open_view(report);
    OWNED(table) table = table_new(screen, report->full_names);
    double smaller_total = MIN(costs->columns[COLUMN_NEW].inclusive[ROOT_CONTEXT],
                               costs->columns[COLUMN_BASE].inclusive[ROOT_CONTEXT]);
    struct walk walk = {report, table, .smallest = limits.min_percent / 100 * smaller_total,
                        .most = MAX(screen->height, ROWS_BESIDE_THE_LIST + SHORTEST_LIST) -
                                ROWS_BESIDE_THE_LIST};
    if (report->view.layout == LAYOUT_SUMMARY)
        limits = (struct view_limits){0};
    add_header(report, table);
    report_walk(report, view, limits, add_row, &walk);

    print_totals(report, screen);
    if (table_row_count(table) > 1)
        table_print(table);
    else
        print_absence(&walk, screen);
    print_footnotes(&walk, screen);
    return true;
}
