#include "hpcmerge/report/options.h"
#include "libcommon/analysis/views/extent.h"
#include "libcommon/analysis/views/idle_threads.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/base/cli/memory.h"
#include "libcommon/base/cli/operands.h"
#include "libcommon/base/io/output.h"
#include "libcommon/formats/database/locate.h"
#include "libcommon/messages/message.h"
#include "libcommon/messages/progress.h"

#include <locale.h>
#include <signal.h>
#include <stdlib.h>

static struct database *open_operands(int count, char **arguments, struct error *err)
{
    g_autoptr(GPtrArray) operands = operands_collect(count, arguments, err);
    if (!operands)
        return NULL;
    progress_begin("reading the database", 0);
    g_autofree char *path = database_locate(operands, err);
    struct database *db = path ? database_open(path, err) : NULL;
    if (db && db->trace_fault)
        message_warn("%s", db->trace_fault);
    return db;
}

static bool marks_any(const struct query *query, const bool *marks)
{
    return marks && memchr(marks, true, query->db->function_count);
}

static void warn_of_idle_patterns(const struct query *query, const struct query *base)
{
    if (query->focused && !marks_any(query, query->focused) &&
        !(base && marks_any(base, base->focused)))
        message_warn("--focus matches no function; --view flat lists them");
    if (query->hidden && !marks_any(query, query->hidden) &&
        !(base && marks_any(base, base->hidden)))
        message_warn("--hide matches no function; --view flat lists them");
}

// Of all views and exports, only the summary has a place for this.
static void warn_of_shares(const struct query *query)
{
    g_autofree char *caveat = NULL;
    for (unsigned i = 0; query && i < query->metric_count && !caveat; i++)
        caveat = metric_share_caveat(query->metrics[i]);
    if (caveat)
        message_warn("%s", caveat);
}

static void tell_idle_threads(const struct query *query)
{
    g_autofree char *without = query ? idle_threads_describe(query) : NULL;
    if (without)
        message_note("%s is shown %s; --all-threads keeps them", query->db->path, without);
}

static bool check_metrics(const struct options *options, const struct query *query,
                          struct error *err)
{
    if (query->metric_count == 1 && query->formula_count == 0)
        return true;
    if (options->base)
        return error_set(err, "two runs are compared in one measured metric at a time");
    return options->format->derives ||
           error_set(err,
                     "the %s format holds one measured metric; several, and formulas, go as "
                     "text, csv or json",
                     options->format->name);
}

// The base is read in the metric that was chosen for the new run.
static struct query *parse_base_query(const struct options *options, const struct query *query,
                                      const struct database *base, struct error *err)
{
    const char *metrics[] = {query->metrics[0]->name, NULL};
    struct query_text text = options->query;
    text.metrics = metrics;
    struct query *base_query = query_parse(base, &text, err);
    if (!base_query)
        error_add_context(err, "in the base %s", options->base);
    return base_query;
}

static struct costs *compute_costs(const struct options *options, const struct query *query,
                                   const struct query *base, struct error *err)
{
    if (!base)
        return costs_compute(query, SHOW_LIBRARIES, err);
    // A summary is in the user's terms; the exports have no views, and keep every frame.
    enum tree_layout layout = options->report.view.layout;
    bool hides = layout == LAYOUT_SUMMARY && options->format->has_views && !query->expand;
    enum path_detail detail = layout == LAYOUT_SUMMARY || !options->format->has_views ? FRAMES_ONLY
                              : layout == LAYOUT_LOOPS || layout == LAYOUT_FLAT       ? OWN_LOOPS
                                                                                      : NEW_LOOPS;
    return compare_runs(query, base, options->comparison, hides ? SHOW_ONLY_WAITS : SHOW_LIBRARIES,
                        detail, err);
}

static bool write_report(const struct options *options, const struct report *report,
                         struct error *err)
{
    AUTO(output_close) struct output out = {0};
    if (!output_open_for(&out, options->output, options->audience, err))
        return false;
    if (options->format->binary && isatty(fileno(out.stream)))
        return error_set(err, "the %s format is not text; name a file with -o",
                         options->format->name);
    // Most of the work is done before the first byte is written.
    FILE *ending =
        out.stream == stdout && !options->format->binary ? progress_ending_stream(stdout) : NULL;
    bool written = options->format->write(report, ending ?: out.stream, err);
    if (ending)
        fclose(ending);
    return written && output_commit(&out, err);
}

static void tell_growth(const char *what, enum metric_unit unit, double base, double now,
                        double limit)
{
    message_note("%s grew from %s to %s, by more than the %g%% of --fail-above", what,
                 quantity_brief(unit, base).text, quantity_brief(unit, now).text, limit);
}

// The wall time is that of the whole run, so it does not count once a metric or a focus is chosen.
static int apply_gate(const struct options *options, const struct costs *costs)
{
    double limit = options->fail_above;
    if (limit < 0)
        return EXIT_SUCCESS;
    struct growth growth = compare_growth(costs);
    const struct compared_run *runs = costs->comparison->runs;
    const struct cost_column *now = &costs->columns[COLUMN_NEW],
                             *base = &costs->columns[COLUMN_BASE];
    bool is_slower = growth.wall_time > limit && !*options->query.metrics && !*options->query.focus;
    if (is_slower)
        tell_growth("the wall time", UNIT_SECONDS, runs[COLUMN_BASE].extent.wall_seconds,
                    runs[COLUMN_NEW].extent.wall_seconds, limit);
    if (growth.cost > limit)
        tell_growth(now->metric->name, now->metric->unit, base->inclusive[ROOT_CONTEXT],
                    now->inclusive[ROOT_CONTEXT], limit);
    return is_slower || growth.cost > limit ? EXIT_REGRESSION : EXIT_SUCCESS;
}

static int report_on(const struct options *options, const struct database *db,
                     const struct database *base)
{
    struct error err;
    progress_begin("making the report", 0);
    OWNED(query) query = query_parse(db, &options->query, &err);
    if (!query || !check_metrics(options, query, &err))
        return message_usage("%s", err.text);
    OWNED(query) base_query = base ? parse_base_query(options, query, base, &err) : NULL;
    if (base && !base_query)
        return message_fail(&err);
    warn_of_idle_patterns(query, base_query);
    if (base || options->report.view.layout != LAYOUT_SUMMARY || !options->format->has_views)
        warn_of_shares(query);
    warn_of_shares(base_query);
    // Both runs must count the same kinds of thread.
    if (base && (query->idle || base_query->idle)) {
        idle_threads_leave_out(query, true);
        idle_threads_leave_out(base_query, true);
    }
    if (!options->format->tells_choices) {
        tell_idle_threads(query);
        tell_idle_threads(base_query);
    }

    OWNED(costs) costs = compute_costs(options, query, base_query, &err);
    if (!costs)
        return message_fail(&err);
    struct report report = options->report;
    report.db = db;
    report.query = query;
    report.costs = costs;
    if (!write_report(options, &report, &err))
        return message_fail(&err);
    return apply_gate(options, costs);
}

int main(int argc, char **argv)
{
    memory_guard();
    setlocale(LC_CTYPE, "");  // For the terminal's character set. Numbers always have a point.
    signal(SIGPIPE, SIG_DFL); // `| head` ends us quietly, whatever our parent ignored.
    AUTO(options_clear) struct options options = {0};
    int status = options_read(&options, argc, argv);
    if (status != OPTIONS_GO_ON)
        return status;

    struct error err;
    OWNED(database) db = open_operands(options.operand_count, options.operands, &err);
    if (!db)
        return message_fail(&err);
    OWNED(database) base = options.base ? open_operands(1, (char **)&options.base, &err) : NULL;
    if (options.base && !base)
        return message_fail(&err);
    if (options.output)
        audience_narrow_by_tree(&options.audience, db->path);
    if (options.output && base)
        audience_narrow_by_tree(&options.audience, base->path);
    return report_on(&options, db, base);
}
