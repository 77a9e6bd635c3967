// The summary's json document, laid out to fit one screen.
#include "hpcmerge/report/text/views.h"

#include "hpcmerge/report/text/lists.h"
#include "libcommon/analysis/findings/summary.h"
#include "libcommon/analysis/views/quantity.h"

enum {
    MAX_OTHER_METRICS = 6,
    FEWEST_FINDINGS = 3,
    ROWS_PER_FINDING = 8,
    FEWEST_LIST_ROWS = 3,
    PROMPT_ROWS = 1,
    PIPE_COMMAND_ROWS = 5
};
static const double MIN_SHARE_PERCENT = 0.5;

static void print_command(const struct report *report, const struct screen *screen,
                          const json_t *summary)
{
    const char *command = text_in(json_object_get(summary, "run"), "command");
    if (!*command)
        command = text_in(summary, "title");
    long most = (long)screen->width * (screen->has_edge ? 1 : PIPE_COMMAND_ROWS);
    bool is_cut = !report->full_names && g_utf8_strlen(command, -1) > most;
    g_autofree char *start =
        is_cut ? g_utf8_substring(command, 0, most - (long)strlen("...")) : g_strdup(command);
    screen_line(screen, BOLD, "%s%s", start, is_cut ? "..." : "");
}

static void append_total(GString *list, const json_t *metric, double value)
{
    enum metric_unit unit = unit_in(metric);
    const char *scaled =
        json_is_true(json_object_get(metric, "multiplexed")) ? " (multiplexed)" : "";
    struct quantity total =
        unit == UNIT_SECONDS ? quantity_brief(unit, value) : quantity_in_column(unit, value, value);
    const char *name = text_in(metric, "name");
    size_t length = strlen(name) - (g_str_has_suffix(name, " (sec)") ? strlen(" (sec)") : 0);
    list_append(list, "%.*s %s%s", (int)length, name, total.text, scaled);
    if (unit == UNIT_BYTES && value >= 10 * 1024)
        g_string_append_printf(list, " (%s)", quantity_brief(unit, value).text);
}

static void append_size(GString *facts, const json_t *summary)
{
    const json_t *run = json_object_get(summary, "run");
    double ranks = number_in(run, "ranks"), active = number_in(run, "active_threads");
    if (number_in(run, "runs") > 1)
        list_append_count(facts, number_in(run, "runs"), "run", "runs");
    if (number_in(run, "hosts") > 1)
        list_append_count(facts, number_in(run, "hosts"), "host", "hosts");
    if (ranks > 0)
        list_append_count(facts, ranks, "rank", "ranks");
    if (number_in(run, "processes") > MAX(ranks, 1))
        list_append_count(facts, number_in(run, "processes"), "process", "processes");
    list_append_count(facts, active, "active thread", "active threads");
    double at_a_time = number_in(run, "concurrent_threads");
    if (active > 1 && at_a_time > 0 && at_a_time < 0.75 * active)
        g_string_append_printf(facts, " (%.1f at a time)", at_a_time);
    if (number_in(run, "streams") > 0)
        list_append_count(facts, number_in(run, "streams"), "GPU stream", "GPU streams");
}

static void print_run(const struct report *report, const struct screen *screen,
                      const json_t *summary)
{
    const json_t *run = json_object_get(summary, "run");
    g_autoptr(GString) facts = g_string_new(NULL);
    append_size(facts, summary);
    if (number_in(run, "samples") > 0)
        list_append_count(facts, number_in(run, "samples"), "sample", "samples");
    if (number_in(run, "wall_seconds") > 0)
        list_append(facts, "wall time %s",
                    quantity_brief(UNIT_SECONDS, number_in(run, "wall_seconds")).text);
    if (g_str_equal(text_in(run, "ended"), "normally")) // Any other end gets a warning.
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

static void print_wall_time(const struct screen *screen, const json_t *summary)
{
    g_autoptr(GString) parts = g_string_new(NULL);
    size_t i;
    const json_t *share;
    json_array_foreach(json_object_get(summary, "time"), i, share)
    {
        if (number_in(share, "percent") >= MIN_SHARE_PERCENT)
            list_append(parts, "%s%s %s (%.0f%%)",
                        json_is_true(json_object_get(share, "overlaps")) ? "within these " : "",
                        text_in(share, "activity"),
                        quantity_brief(UNIT_SECONDS, number_in(share, "seconds")).text,
                        number_in(share, "percent"));
    }
    bool is_mean = number_in(json_object_get(summary, "run"), "active_threads") > 1;
    if (parts->len)
        screen_paragraph(screen, BOLD, is_mean ? "Time per thread: " : "Time: ", PLAIN, parts->str);
}

static void print_section_lines(const struct report *report, const struct screen *screen,
                                const json_t *summary)
{
    (void)report;
    size_t i;
    const json_t *section;
    json_array_foreach(json_object_get(summary, "sections"), i, section)
    {
        g_autofree char *lead = g_strconcat(text_in(section, "title"), ": ", NULL);
        if (*text_in(section, "text"))
            screen_paragraph(screen, BOLD, lead, PLAIN, text_in(section, "text"));
    }
}

// A finding, a warning or a note, with its remedy and then `more`.
static void print_remark(const struct screen *screen, const char *title, const json_t *remark,
                         const char *more)
{
    g_autofree char *lead = g_strconcat(title, ": ", NULL);
    for (int i = 0; i < (g_str_has_prefix(title, "gpu ") ? 3 : 1); i++)
        lead[i] = g_ascii_toupper(lead[i]);
    g_autofree char *text =
        g_strjoin(" ", text_in(remark, "text"), text_in(remark, "remedy"), more, NULL);
    bool is_note = g_str_equal(title, "note");
    screen_paragraph(screen, is_note ? YELLOW : RED, lead, is_note ? PLAIN : BOLD,
                     g_strchomp(text));
}

static void print_warnings(const struct screen *screen, const json_t *summary, const char *level)
{
    size_t i, printed = 0;
    const json_t *warning;
    json_array_foreach(json_object_get(summary, "doubts"), i, warning)
    {
        if (!g_str_equal(text_in(warning, "level"), level))
            continue;
        if (!printed++)
            print_section_gap(screen);
        print_remark(screen, level, warning, "");
    }
}

// "See --view flat --by file."
static char *describe_view(const json_t *summary, const json_t *place)
{
    GString *text = g_string_new(NULL);
    // As text, the bottom-up view buries the GIL's holder among the interpreter's functions.
    bool is_gil = g_str_equal(text_in(place, "item"), "GIL") &&
                  g_str_equal(text_in(place, "view"), "bottom-up");
    g_string_printf(text, "See --view %s", is_gil ? "source" : text_in(place, "view"));
    if (*text_in(place, "by"))
        g_string_append_printf(text, " --by %s", text_in(place, "by"));
    if (!g_str_equal(text_in(place, "metric"), text_in(json_object_get(summary, "metric"), "name")))
        g_string_append_printf(text, " --metric '%s'", text_in(place, "metric"));
    return g_string_free(g_string_append_c(text, '.'), false);
}

// A pipe gets them all, and a screen as many as leave room for the lists.
static void print_findings(const struct screen *screen, const json_t *summary)
{
    size_t i, most = screen->has_edge ? MAX(screen->height / ROWS_PER_FINDING, FEWEST_FINDINGS)
                                      : SIZE_MAX;
    g_autoptr(GString) others = g_string_new(NULL);
    const json_t *finding;
    json_array_foreach(json_object_get(summary, "findings"), i, finding)
    {
        g_autofree char *view = describe_view(summary, json_object_get(finding, "place"));
        if (i == 0)
            print_section_gap(screen);
        if (i < most)
            print_remark(screen, text_in(finding, "kind"), finding, view);
        else
            list_append(others, "%s", text_in(finding, "kind"));
    }
    if (others->len)
        screen_line(screen, PLAIN, "A taller screen, or --format json, also shows: %s.",
                    others->str);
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
    print_section_gap(screen);
    screen_line(screen, FAINT, "More: --view %s%s.", views->str,
                report->query->expand ? "" : "; --expand opens libraries");
}

typedef void part_fn(const struct report *report, const struct screen *screen,
                     const json_t *summary);

static void print_head(const struct report *report, const struct screen *screen,
                       const json_t *summary)
{
    print_command(report, screen, summary);
    print_run(report, screen, summary);
    print_formulas(report, screen);
    print_warnings(screen, summary, "warning");
    print_wall_time(screen, summary);
}

static void print_causes(const struct report *report, const struct screen *screen,
                         const json_t *summary)
{
    (void)report;
    print_findings(screen, summary);
    fputc('\n', screen->out);
}

static void print_foot(const struct report *report, const struct screen *screen,
                       const json_t *summary)
{
    print_warnings(screen, summary, "note");
    print_next_steps(report, screen, summary);
}

static size_t count_rows(part_fn *print, const struct report *report, struct screen screen,
                         const json_t *summary)
{
    g_autofree char *text = NULL;
    size_t size = 0, rows = 0;
    screen.out = open_memstream(&text, &size);
    if (!screen.out)
        return 0;
    print(report, &screen, summary);
    fclose(screen.out);
    while (size)
        rows += text[--size] == '\n';
    return rows;
}

bool summary_text(const struct report *report, const struct screen *screen, struct error *err)
{
    json_auto_t *summary = summary_compute(report->query, err);
    if (!summary)
        return false;
    size_t taken = PROMPT_ROWS + count_rows(print_head, report, *screen, summary) +
                   count_rows(print_causes, report, *screen, summary) +
                   count_rows(print_foot, report, *screen, summary);
    size_t section_rows = count_rows(print_section_lines, report, *screen, summary);
    print_head(report, screen, summary);
    // On a small screen the findings matter more.
    if (!screen->has_edge || taken + section_rows + FEWEST_LIST_ROWS <= screen->height) {
        print_section_lines(report, screen, summary);
        taken += section_rows;
    }
    print_causes(report, screen, summary);
    print_lists(&(struct layout){report, screen, summary},
                screen->height - MIN(taken, screen->height));
    print_foot(report, screen, summary);
    return true;
}
