#include "hpcmerge/report/text/text.h"

#include "hpcmerge/report/text/views.h"
#include "libcommon/analysis/tables/table_views.h"
#include "libcommon/analysis/views/extent.h"
#include "libcommon/analysis/views/idle_threads.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/analysis/views/threads.h"

enum { MAX_INDENT = 32 };

bool text_write(const struct report *report, FILE *out, struct error *err)
{
    struct screen screen = screen_for(out);
    return (report->costs->comparison ? comparison_text : report->view.text)(report, &screen, err);
}

char *text_choices(const struct report *report)
{
    const struct query *query = report->query;
    const struct query_text *text = report->query_text;
    GString *choices = g_string_new(NULL);
    if (text->ranks)
        list_append(choices, "rank %s", text->ranks);
    if (text->threads)
        list_append(choices, "thread %s", text->threads);
    if (query->windowed)
        list_append(choices, "from %g s to %g s",
                    (double)(query->from_ns - report->db->trace_start_ns) / 1e9,
                    (double)(query->to_ns - report->db->trace_start_ns) / 1e9);
    double step = query->windowed ? thinned_step_seconds(report->db) : 0;
    if (step > 0)
        list_append(choices, "by a timeline with a sample every %s", quantity_duration(step).text);
    for (const char *const *pattern = text->hide; *pattern; pattern++)
        list_append(choices, "hiding %s", *pattern);
    for (const char *const *pattern = text->focus; *pattern; pattern++)
        list_append(choices, "focus on %s", *pattern);
    if (query->focused)
        g_string_append_printf(
            choices, " (%.1f%% of the total)",
            costs_percent(report->costs, report->costs->columns[0].inclusive[ROOT_CONTEXT]));
    bool has_all =
        report->costs->comparison || (report->view.table && report->view.table->ignores_metric);
    g_autofree char *without = has_all ? NULL : idle_threads_describe(query);
    if (without)
        list_append(choices, "%s, which --all-threads keeps", without);
    return g_string_free(choices, false);
}

void text_heading_of(const struct report *report, const struct screen *screen,
                     const struct cost_column *columns, unsigned count)
{
    g_autoptr(GString) totals = g_string_new(NULL);
    for (const struct cost_column *column = columns; column < columns + count; column++) {
        list_append(totals, "%s %s%s", column->metric->name,
                    quantity_in_column(column->metric->unit, column->total, column->total).text,
                    column->metric->facts.multiplexed ? " (multiplexed: scaled up)" : "");
    }
    g_autofree char *choices = text_choices(report);
    screen_line(screen, BOLD, "%s, %s%s%s%s%s", report->db->title, report->view.name,
                count ? ": total " : "", totals->str, *choices ? "; " : "", choices);
    fputc('\n', screen->out);
}

void text_heading(const struct report *report, const struct screen *screen)
{
    text_heading_of(report, screen, report->costs->columns, report->costs->column_count);
}

enum style text_heat(double percent)
{
    return percent >= 20 ? RED : percent >= 5 ? YELLOW : PLAIN;
}

void text_percent(struct table *table, double percent)
{
    if (percent == 0)
        table_cell(table, RIGHT, PLAIN, "");
    else
        table_number(table, text_heat(percent), "%.1f%%", percent);
}

static char *describe_place(const struct report *report, const struct row *row)
{
    bool is_call = row->depth > 1 && report->view.layout != LAYOUT_FLAT;
    const char *inlined = row->kind == ROW_INLINED ? "inlined " : "";
    if (row->kind == ROW_FILE || row->kind == ROW_MODULE || row->kind == ROW_LINE ||
        row->kind == ROW_LOOP)
        return NULL;
    if (row->call_file && row->call_line)
        return g_strdup_printf("%sat %s:%u", inlined, row->call_file->name, row->call_line);
    if (!is_call && row->file && row->line)
        return g_strdup_printf("%s:%u", row->file->name, row->line);
    bool is_new_module = row->module && row->module != row->parent->module;
    bool names_module = is_new_module && (strstr(row->function->name, row->module->name) ||
                                          g_str_has_suffix(row->function->name, "]"));
    if (!is_new_module || names_module)
        return g_strdup(inlined);
    const char *module = row->module->name, *version = strstr(module, ".so.");
    return g_strdup_printf("[%.*s]", (int)(version ? (size_t)(version - module) : strlen(module)),
                           module);
}

// "-> MPI 38%", as a share of the total, if that is most of the row's inclusive cost; else NULL.
static char *describe_waiting(const struct costs *costs, const struct row *row)
{
    struct error unused; // The row's spread fails with it too.
    const struct thread_table *threads = costs->comparison ? NULL : thread_table_of(costs, &unused);
    double in_mpi = 0;
    for (uint32_t i = 0, c = 0; threads && threads->rank_count && i < row->member_count; i++) {
        uint32_t loop = row->members[i].context;
        for (c = MAX(c, loop); c < costs->contexts[loop].end;) {
            bool is_mpi = threads->activities[c] == ACTIVITY_MPI;
            in_mpi += is_mpi && c != loop ? costs->columns[0].inclusive[c] : 0;
            c = is_mpi ? costs->contexts[c].end : c + 1;
        }
    }
    return in_mpi > row->inclusive[0] / 2
               ? g_strdup_printf("-> MPI %.1f%%", costs_percent(costs, in_mpi))
               : NULL;
}

void text_end_tree_row(const struct report *report, struct table *table, const struct row *row,
                       const char *code)
{
    static const enum style styles[] = {
        [ROW_LOOP] = CYAN, [ROW_LINE] = FAINT, [ROW_MODULE] = PLAIN};
    g_autofree char *name = row_name(row), *place = describe_place(report, row);
    unsigned level = report->view.layout == LAYOUT_HOT_PATH ? 0 : row->depth - 1;
    if (report->view.layout == LAYOUT_LOOPS) {
        table_cell(table, LEFT, CYAN, name);
        g_autofree char *waiting = describe_waiting(report->costs, row);
        table_end_row(table,
                      (struct table_tail){.name = row->function->name, .note = waiting ?: code});
        return;
    }
    // Deep trees wrap around to the margin, and say how deep they are.
    g_autofree char *note = level < MAX_INDENT
                                ? g_strdup(place)
                                : g_strdup_printf("%s (level %u)", place ? place : "", level);
    table_end_row(table, (struct table_tail){.indent = level % MAX_INDENT,
                                             .name = name,
                                             .style = styles[row->kind],
                                             .note = note});
}
