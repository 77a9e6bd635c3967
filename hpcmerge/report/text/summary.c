// The summary's json document, laid out to fit one screen.
#include "hpcmerge/report/text/views.h"

#include "hpcmerge/report/text/entries.h"
#include "libcommon/views/quantity.h"
#include "libcommon/views/summary.h"

enum { BAR_CELLS = 30, MAX_COMMAND_CHARACTERS = 200, MAX_OTHER_METRICS = 6 };

static void print_command(const struct screen *screen, const json_t *summary)
{
    const char *command = text_in(json_object_get(summary, "run"), "command");
    if (!*command)
        command = text_in(summary, "title");
    bool is_long = g_utf8_strlen(command, -1) > MAX_COMMAND_CHARACTERS;
    g_autofree char *start =
        is_long ? g_utf8_substring(command, 0, MAX_COMMAND_CHARACTERS) : g_strdup(command);
    screen_line(screen, BOLD, "%s%s", start, is_long ? "..." : "");
}

static void append_total(GString *list, const json_t *metric, double value)
{
    enum metric_unit unit = unit_in(metric);
    const char *scaled =
        json_is_true(json_object_get(metric, "multiplexed")) ? " (multiplexed)" : "";
    struct quantity total =
        unit == UNIT_SECONDS ? quantity_brief(unit, value) : quantity_in_column(unit, value, value);
    list_append(list, "%s %s%s", text_in(metric, "name"), total.text, scaled);
    if (unit == UNIT_BYTES && value >= 10 * 1024)
        g_string_append_printf(list, " (%s)", quantity_brief(unit, value).text);
}

static void print_run(const struct report *report, const struct screen *screen,
                      const json_t *summary)
{
    const json_t *run = json_object_get(summary, "run");
    double ranks = number_in(run, "ranks"), active = number_in(run, "active_threads");
    g_autoptr(GString) facts = g_string_new(NULL);
    if (number_in(run, "runs") > 1)
        list_append_count(facts, number_in(run, "runs"), "run", "runs");
    if (number_in(run, "hosts") > 1)
        list_append_count(facts, number_in(run, "hosts"), "host", "hosts");
    if (ranks > 0)
        list_append_count(facts, ranks, "rank", "ranks");
    if (number_in(run, "processes") > MAX(ranks, 1))
        list_append_count(facts, number_in(run, "processes"), "process", "processes");
    list_append_count(facts, active, "active thread", "active threads");
    if (number_in(run, "threads") > active)
        g_string_append_printf(facts, " (and %.0f idle%s)", number_in(run, "threads") - active,
                               number_in(summary, "left_out") > 0 ? ", left out below" : "");
    if (number_in(run, "samples") > 0)
        list_append_count(facts, number_in(run, "samples"), "sample", "samples");
    if (number_in(run, "wall_seconds") > 0)
        list_append(facts, "wall time %s",
                    quantity_brief(UNIT_SECONDS, number_in(run, "wall_seconds")).text);
    if (g_str_equal(text_in(run, "ended"), "normally"))
        list_append(facts, "ended normally");
    append_total(facts, json_object_get(summary, "metric"), number_in(summary, "total"));
    const json_t *others = json_object_get(summary, "metrics");
    for (size_t i = 0, listed = 0; i < json_array_size(others) && listed < MAX_OTHER_METRICS; i++) {
        const json_t *metric = json_array_get(others, i);
        if (number_in(metric, "value") != 0 || json_array_size(others) <= MAX_OTHER_METRICS) {
            append_total(facts, metric, number_in(metric, "value"));
            listed++;
        }
    }
    g_autofree char *choices = text_choices(report);
    screen_line(screen, PLAIN, "%s%s%s", facts->str, *choices ? "; " : "", choices);
}

static void print_formulas(const struct report *report, const struct screen *screen)
{
    double totals[MAX_METRICS];
    for (unsigned i = 0; i < report->costs->column_count; i++)
        totals[i] = report->costs->columns[i].inclusive[ROOT_CONTEXT];
    for (unsigned i = 0; i < report->query->formula_count; i++) {
        const struct formula *formula = report->query->formulas[i];
        double value = formula_evaluate(formula, totals);
        screen_line(screen, PLAIN, "%s is %s in all; --view flat gives it by function.",
                    formula_name(formula),
                    isnan(value) ? "undefined" : quantity_derived(value).text);
    }
}

static enum style share_style(const char *activity)
{
    for (unsigned a = 0; a < ACTIVITY_COUNT; a++) {
        if (g_str_equal(activity, activity_name(a)))
            return text_activity_style(a);
    }
    return BLUE;
}

static void print_wall_time(const struct screen *screen, const json_t *summary)
{
    const json_t *shares = json_object_get(summary, "time");
    if (json_array_size(shares) == 0)
        return;
    bool is_mean = number_in(json_object_get(summary, "run"), "active_threads") > 1;
    print_section_title(screen, "Where the time went",
                        is_mean ? "mean of the active threads" : NULL);
    OWNED(table) table = table_new(screen, true);
    for (size_t i = 0; i < json_array_size(shares); i++) {
        const json_t *share = json_array_get(shares, i);
        const char *activity = text_in(share, "activity");
        table_number(table, PLAIN, "%5.1f%%", number_in(share, "percent"));
        table_number(table, PLAIN, "%8s",
                     quantity_brief(UNIT_SECONDS, number_in(share, "seconds")).text);
        table_cell(table, LEFT, PLAIN, activity);
        g_autofree char *bar = screen_bar(screen, BAR_CELLS * number_in(share, "percent") / 100);
        table_cell(table, LEFT, share_style(activity), bar);
        table_end_row(table,
                      (struct table_tail){.note = json_is_true(json_object_get(share, "overlaps"))
                                                      ? "within the above"
                                                      : NULL});
    }
    table_print(table);
}

enum remark_class { FINDING, WARNING, NOTE };

// A doubt about which run this is, or whether it is whole, stands before any figure.
static enum remark_class class_of_doubt(const json_t *doubt)
{
    static const char *const grave[] = {"ending", "stopped", "several runs", NULL};
    return g_strv_contains(grave, text_in(doubt, "kind")) ? WARNING : NOTE;
}

static void print_remarks(const struct screen *screen, const json_t *summary,
                          enum remark_class class)
{
    const json_t *remarks = json_object_get(summary, class == FINDING ? "findings" : "doubts");
    for (size_t i = 0, printed = 0; i < json_array_size(remarks); i++) {
        const json_t *remark = json_array_get(remarks, i);
        if (class != FINDING && class != class_of_doubt(remark))
            continue;
        if (!printed++)
            fputc('\n', screen->out);
        const char *titles[] = {text_in(remark, "kind"), "warning", "note"};
        g_autofree char *lead = g_strconcat(titles[class], ": ", NULL);
        lead[0] = g_ascii_toupper(lead[0]);
        g_autofree char *text =
            g_strjoin(" ", text_in(remark, "text"), text_in(remark, "remedy"), NULL);
        screen_paragraph(screen, class == NOTE ? YELLOW : RED, lead, class == NOTE ? PLAIN : BOLD,
                         g_strchomp(text));
    }
}

static void print_next_steps(const struct report *report, const struct screen *screen,
                             const json_t *summary)
{
    g_autoptr(GString) views = g_string_new("top-down");
    list_append(views, "bottom-up");
    if (json_array_size(json_object_get(summary, "lines")))
        list_append(views, "source");
    if (number_in(json_object_get(summary, "run"), "active_threads") > 1)
        list_append(views, "ranks");
    fputc('\n', screen->out);
    screen_line(screen, FAINT, "More: --view %s%s.", views->str,
                report->query->expand ? "" : "; --expand opens libraries");
}

bool summary_text(const struct report *report, const struct screen *screen, struct error *err)
{
    json_auto_t *summary = summary_compute(report->query, err);
    if (!summary)
        return false;
    print_command(screen, summary);
    print_run(report, screen, summary);
    print_formulas(report, screen);
    print_remarks(screen, summary, WARNING);
    print_wall_time(screen, summary);
    print_remarks(screen, summary, FINDING);
    print_entries(report, screen, summary);
    print_remarks(screen, summary, NOTE);
    print_next_steps(report, screen, summary);
    return true;
}
