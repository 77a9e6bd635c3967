#include "libcommon/analysis/views/query.h"

#include "libcommon/analysis/views/idle_threads.h"
#include "libcommon/analysis/views/patterns.h"
#include "libcommon/analysis/views/selection.h"
#include "libcommon/analysis/views/window.h"
#include "libcommon/base/cli/choice.h"
#include "libcommon/formats/database/labels.h"
#include "libcommon/formats/database/values.h"

#include <string.h>

static void add_to_total(G_GNUC_UNUSED uint32_t profile, double value, void *total)
{
    *(double *)total += value;
}

double metric_total(const struct database *db, const struct db_metric *metric)
{
    double total = 0;
    struct error unused;
    return values_visit_context(db, metric, ROOT_CONTEXT, add_to_total, &total, &unused) ? total
                                                                                         : 0;
}

const struct db_metric *metric_named(const struct database *db, const char *name)
{
    for (uint32_t i = 0; i < db->metric_count; i++) {
        if (g_str_equal(db->metrics[i].name, name))
            return &db->metrics[i];
    }
    return NULL;
}

const struct db_metric *metric_with_role(const struct database *db, enum metric_role role)
{
    for (uint32_t i = 0; i < db->metric_count; i++) {
        if (db->metrics[i].role == role)
            return &db->metrics[i];
    }
    return NULL;
}

// Other times, such as a GPU's or that blocked in the kernel, cover only a part of the run.
static int closeness_to_time(const struct db_metric *metric)
{
    if (metric->role == METRIC_CPU_TIME || metric->role == METRIC_REAL_TIME)
        return 3;
    return metric->role == METRIC_TICKS
               ? 2
               : metric->unit == UNIT_SECONDS && metric->role != METRIC_IO_TIME;
}

// Of the metrics with values, the first that is closest to time; of bytes, the most.
static size_t default_metric(const struct database *db)
{
    const struct db_metric *best = db->metrics;
    double best_total = 0;
    for (uint32_t i = 0; i < db->metric_count; i++) {
        const struct db_metric *metric = &db->metrics[i];
        bool is_by_variable = metric->by_variable || metric->role == METRIC_VARIABLE_SIZE;
        double total = is_by_variable ? 0 : metric_total(db, metric);
        bool is_better =
            best_total == 0 || closeness_to_time(metric) > closeness_to_time(best) ||
            (best->unit == UNIT_BYTES && metric->unit == UNIT_BYTES && total > best_total);
        if (total > 0 && is_better) {
            best = metric;
            best_total = total;
        }
    }
    return best->index;
}

static bool add_metric(struct query *query, const char *text, struct formula_metrics *metrics,
                       struct error *err)
{
    size_t index;
    unsigned column;
    if (choice_find("metric", text, metrics->names, metrics->name_count, &index, err))
        return formula_metrics_use(metrics, index, &column, err);
    if (!strpbrk(text, "=+*/") && !strstr(text, " - "))
        return false;
    if (query->formula_count == MAX_METRICS)
        return error_set(err, "at most %d formulas can be shown at once", MAX_METRICS);
    struct formula *formula = formula_parse(text, metrics, err);
    if (formula)
        query->formulas[query->formula_count++] = formula;
    return formula;
}

static bool choose_metrics(struct query *query, const char *const *texts, struct error *err)
{
    const struct database *db = query->db;
    if (db->metric_count == 0)
        return error_set(err, "%s has no metrics", db->path);
    g_autofree const char **names = g_new(const char *, db->metric_count);
    for (uint32_t i = 0; i < db->metric_count; i++)
        names[i] = db->metrics[i].name;

    struct formula_metrics metrics = {.names = names, .name_count = db->metric_count};
    for (; texts && *texts; texts++) {
        if (!add_metric(query, *texts, &metrics, err))
            return false;
    }
    if (metrics.used_count == 0)
        metrics.used[metrics.used_count++] = default_metric(db);
    for (unsigned i = 0; i < metrics.used_count; i++)
        query->metrics[query->metric_count++] = &db->metrics[metrics.used[i]];
    return true;
}

// A trace says when the samples of a clock fell, or else those of the run's only event.
static bool open_window(struct query *query, struct error *err)
{
    const struct db_metric *metric = query->metrics[0];
    bool is_traced = metric->unit == UNIT_SECONDS || metric->role == METRIC_TICKS ||
                     metric->index == default_metric(query->db);
    if (!is_traced || query->metric_count > 1 || query->formula_count)
        return error_set(err, "a time window is read from the traces, which hold time alone; "
                              "leave out the metric or the window");
    query->window = window_new(query);
    return true;
}

struct query *query_parse(const struct database *db, const struct query_text *text,
                          struct error *err)
{
    OWNED(query) query = g_new0(struct query, 1);
    query->db = db;
    query->expand = text->expand;
    query->keeps_idle = text->all_threads || text->threads;
    bool parsed = choose_metrics(query, text->metrics, err) &&
                  selection_parse_profiles(query, text->ranks, text->threads, err) &&
                  selection_parse_window(query, text->time, err) &&
                  (!query->windowed || open_window(query, err)) &&
                  patterns_mark(db, text->focus, &query->focused, err) &&
                  patterns_mark(db, text->hide, &query->hidden, err);
    if (parsed && !query->keeps_idle)
        idle_threads_leave_out(query, false);
    return parsed ? g_steal_pointer(&query) : NULL;
}

void query_free(struct query *query)
{
    if (!query)
        return;
    for (unsigned i = 0; i < query->formula_count; i++)
        formula_free(query->formulas[i]);
    window_free(query->window);
    g_free(query->selected);
    g_free(query->idle);
    g_free(query->focused);
    g_free(query->hidden);
    g_free(query);
}
