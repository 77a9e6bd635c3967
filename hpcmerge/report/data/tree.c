// The views that are trees of rows, of one run or of two.
#include "hpcmerge/report/data/tables.h"

#include "libcommon/analysis/compare/compare.h"
#include "libcommon/analysis/views/json_forms.h"
#include "libcommon/analysis/views/loop_words.h"
#include "libcommon/analysis/views/spread.h"

struct walk {
    struct records *records;
    struct view *view;
    struct error *err;
    struct spread spread;           // of the last row
    const struct loop_costs *loops; // in their view
};

static const char *const identity_fields[] = {"name", "kind", "depth", NULL};
static const char *const place_fields[] = {"function",  "module",    "file", "line",
                                           "call_file", "call_line", NULL};

static void set_identity(struct records *records, const struct row *row)
{
    g_autofree char *name = row_name(row);
    records_text(records, name);
    records_text(records, row_kind_name(row->kind));
    records_number(records, row->depth - 1);
}

static void set_place(struct records *records, const struct row *row)
{
    records_text(records, row->function ? row->function->name : NULL);
    records_text(records, row->module ? row->module->path : NULL);
    records_place(records, row->file, row->line);
    records_place(records, row->call_file, row->call_line);
}

static void set_loop_facts(struct records *records, const struct loop_costs *loops,
                           const struct row *row)
{
    json_auto_t *facts = json_object();
    loop_form(facts, loops, loop_costs_of_row(loops, row));
    for (const char *const *key = loop_form_keys; *key; key++) {
        const json_t *value = json_object_get(facts, *key);
        if (json_is_boolean(value))
            records_flag(records, json_is_true(value));
        else if (json_is_number(value))
            records_number(records, json_number_value(value));
        else
            records_text(records, json_string_value(value));
    }
}

// `loops` may be NULL.
static bool walk_rows(struct records *records, row_visit_fn *visit, const struct loop_costs *loops,
                      struct error *err)
{
    const struct report *report = records->report;
    OWNED(view) view = report_open_view(report);
    if (!report_walk(report, view, report_limits(report, 0), visit,
                     &(struct walk){.records = records, .view = view, .err = err, .loops = loops}))
        return false;
    records_end(records);
    return true;
}

static bool set_row(struct row *row, void *closure)
{
    struct walk *walk = closure;
    struct records *records = walk->records;
    const struct costs *costs = records->report->costs;
    if (!view_repeats_parent(walk->view, row) &&
        !spread_of_row(walk->view, row, &walk->spread, walk->err))
        return false;

    set_identity(records, row);
    records_number(records, row->inclusive[0]);
    records_number(records, row->exclusive[0]);
    records_number(records, json_form_percent(costs, row->inclusive[0]));
    records_number(records, json_form_percent(costs, row->exclusive[0]));
    records_number(records, walk->spread.min);
    records_number(records, walk->spread.mean);
    records_number(records, walk->spread.max);
    records_number(records, walk->spread.deviation);
    set_place(records, row);
    for (unsigned i = 1; i < costs->column_count; i++) {
        records_number(records, row->inclusive[i]);
        records_number(records, row->exclusive[i]);
    }
    for (unsigned i = 0; i < costs->query->formula_count; i++) {
        records_number(records, formula_evaluate(costs->query->formulas[i], row->inclusive));
        records_number(records, formula_evaluate(costs->query->formulas[i], row->exclusive));
    }
    if (walk->loops)
        set_loop_facts(records, walk->loops, row);
    return true;
}

static void add_metric_fields(struct records *records, const char *name)
{
    g_autofree char *inclusive = g_strconcat(name, " inclusive", NULL);
    g_autofree char *exclusive = g_strconcat(name, " exclusive", NULL);
    records_add_fields(records, (const char *[]){inclusive, exclusive, NULL});
}

bool tree_records(struct records *records, struct error *err)
{
    const struct query *query = records->report->query;
    records_add_fields(records, identity_fields);
    records_add_fields(records, (const char *[]){"inclusive", "exclusive", "inclusive_percent",
                                                 "exclusive_percent", "min", "mean", "max",
                                                 "deviation", NULL});
    records_add_fields(records, place_fields);
    for (unsigned i = 1; i < query->metric_count; i++)
        add_metric_fields(records, query->metrics[i]->name);
    for (unsigned i = 0; i < query->formula_count; i++)
        add_metric_fields(records, formula_name(query->formulas[i]));
    OWNED(loop_costs)
    loops = records->report->view.layout == LAYOUT_LOOPS
                ? loop_costs_compute(records->report->costs)
                : NULL;
    if (loops)
        records_add_fields(records, loop_form_keys);

    struct spread_peers peers = spread_peers(records->report->costs);
    records_begin(records, json_pack("{s:{s:s, s:I}}", "spread", "over",
                                     peers.are_ranks ? "ranks" : "threads", "count",
                                     (json_int_t)peers.count));
    return walk_rows(records, set_row, loops, err);
}

static void set_change(struct records *records, const double *costs)
{
    const struct costs *all = records->report->costs;
    double change = costs[COLUMN_NEW] - costs[COLUMN_BASE];
    records_number(records, costs[COLUMN_BASE]);
    records_number(records, costs[COLUMN_NEW]);
    records_number(records, change);
    records_flag(records, compare_is_significant(all, costs[COLUMN_NEW], costs[COLUMN_BASE]));
    if (all->comparison->kind != COMPARE_DIFFERENCE)
        records_number(records, json_form_percent(all, change));
}

static bool set_compared_row(struct row *row, void *closure)
{
    struct records *records = ((struct walk *)closure)->records;
    set_identity(records, row);
    set_change(records, row->inclusive);
    set_change(records, row->exclusive);
    set_place(records, row);
    return true;
}

bool comparison_records(struct records *records, struct error *err)
{
    const struct costs *costs = records->report->costs;
    bool is_scaling = costs->comparison->kind != COMPARE_DIFFERENCE;
    records_add_fields(records, identity_fields);
    records_add_fields(records,
                       (const char *[]){"base_inclusive", "inclusive", "inclusive_change",
                                        "inclusive_significant",
                                        is_scaling ? "inclusive_loss_percent" : NULL, NULL});
    records_add_fields(records,
                       (const char *[]){"base_exclusive", "exclusive", "exclusive_change",
                                        "exclusive_significant",
                                        is_scaling ? "exclusive_loss_percent" : NULL, NULL});
    records_add_fields(records, place_fields);
    records_begin(records, json_pack("{s:o}", "comparison", compare_describe(costs)));
    return walk_rows(records, set_compared_row, NULL, err);
}
