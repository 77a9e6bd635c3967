#include "libcommon/analysis/compare/compare.h"

#include "libcommon/analysis/views/idle_threads.h"
#include "libcommon/analysis/views/json_forms.h"
#include "libcommon/analysis/views/threads.h"

#include <string.h>

static const double DEVIATIONS = 3.3; // which chance exceeds once in a thousand times
static const double LONGEST_ASSUMED_PERIOD = 0.01, WALL_TIME_NOISE_SECONDS = 0.01;

// Lays the tree out in preorder, and returns where each node went.
static uint32_t *lay_out(const struct shared_tree *shared, struct costs *costs)
{
    const struct key_table *tree = &shared->nodes;
    g_autofree uint32_t *below = g_new0(uint32_t, tree->count);
    for (uint32_t node = tree->count - 1; node > 0; node--)
        below[tree->keys[node].parent] += below[node] + 1;

    struct db_context *contexts = g_new0(struct db_context, tree->count);
    uint32_t *places = g_new0(uint32_t, tree->count);
    costs->above = g_new(uint32_t, tree->count);
    for (uint32_t node = 0; node < tree->count; node++) {
        struct key key = tree->keys[node], label = shared->labels.keys[key.value];
        uint32_t parent = places[key.parent], place = places[node] = contexts[parent].end;
        contexts[parent].end += below[node] + 1; // It grows to the subtree's end child by child.
        contexts[place] = (struct db_context){
            .function = &costs->comparison->functions[label.parent],
            .file = label.group ? (const struct db_file *)(uintptr_t)label.value : NULL,
            .elf_addr = label.group ? 0 : label.value,
            .line = label.group,
            .parent = parent,
            .end = place + 1,
            .frame = key.group == CONTEXT_LOOP || key.group == CONTEXT_LINE ? contexts[parent].frame
                                                                            : place,
            .kind = key.group,
        };
        costs->above[place] = parent;
    }
    costs->contexts = contexts;
    costs->context_count = tree->count;
    costs->hidden = g_new0(bool, tree->count);
    return places;
}

static void fill_column(struct costs *costs, unsigned index, const struct costs *run,
                        const uint32_t *nodes, const uint32_t *places)
{
    double scale = costs->comparison->runs[index].scale;
    struct cost_column *column = &costs->columns[index];
    *column = (struct cost_column){
        .metric = run->columns[0].metric,
        .inclusive = g_new(double, costs->context_count),
        .own = g_new0(double, costs->context_count),
        .total = scale * run->columns[0].total,
    };
    for (uint32_t c = 0; c < run->context_count; c++)
        column->own[places[nodes[c]]] += scale * run->columns[0].own[c];
    costs_sum_up(costs, column);
}

// No cost is less than one sample.
static double assume_period(const struct costs *run)
{
    enum metric_unit unit = run->columns[0].metric->unit;
    double period = unit == UNIT_SECONDS ? LONGEST_ASSUMED_PERIOD : run->columns[0].total;
    for (uint32_t c = 0; c < run->context_count; c++) {
        if (run->columns[0].own[c] > 0)
            period = MIN(period, run->columns[0].own[c]);
    }
    return unit == UNIT_BYTES ? 0 : period;
}

static bool describe_run(const struct costs *run, struct compared_run *facts, struct error *err)
{
    const struct thread_table *threads = thread_table_of(run, err);
    if (!threads)
        return false;
    struct extent extent = extent_of(run->query, run->columns[0].total);
    *facts = (struct compared_run){
        .query = run->query,
        .extent = extent,
        .ranks = threads->rank_count,
        .active_threads = MAX(threads->active_count, 1),
        .blocked_percent = threads->wall_seconds > 0
                               ? 100 - 100 * threads->cpu_seconds / threads->wall_seconds
                               : 0,
        .scale = 1,
        .period = isnan(extent.period) ? assume_period(run) : extent.period,
        .period_is_assumed = isnan(extent.period),
    };
    return true;
}

static void free_comparison(struct comparison *comparison)
{
    g_string_chunk_free(comparison->names);
    g_free(comparison);
}

static struct costs *combine(const struct costs *const runs[2], enum comparison_kind kind,
                             const struct compared_run facts[2], enum path_detail detail)
{
    AUTO(match_clear) struct match match = {0};
    match_functions(&match, runs);
    size_t function_bytes = match.functions->len * sizeof(struct db_function);
    struct comparison *comparison = g_malloc(sizeof *comparison + function_bytes);
    *comparison = (struct comparison){kind, {facts[0], facts[1]}, g_steal_pointer(&match.names)};
    memcpy(comparison->functions, match.functions->data, function_bytes);

    struct costs *costs = g_new(struct costs, 1);
    *costs = (struct costs){
        .query = runs[COLUMN_NEW]->query,
        .db = runs[COLUMN_NEW]->db,
        .function_count = match.functions->len,
        .column_count = 2,
        .comparison = comparison,
        .free_comparison = free_comparison,
    };
    AUTO(shared_tree_clear) struct shared_tree tree = {0};
    bool is_exact = match.is_same_build || kind != COMPARE_DIFFERENCE;
    shared_tree_build(&tree, &match, runs, is_exact ? OWN_LOOPS : detail);
    g_autofree uint32_t *places = lay_out(&tree, costs);
    for (unsigned column = 0; column < 2; column++)
        fill_column(costs, column, runs[column], tree.by_context[column], places);
    return costs;
}

struct costs *compare_runs(const struct query *query, const struct query *base,
                           enum comparison_kind kind, enum library_frames libraries,
                           enum path_detail detail, struct error *err)
{
    struct compared_run facts[2];
    OWNED(costs) new_costs = costs_compute(query, libraries, err);
    if (!new_costs || !describe_run(new_costs, &facts[COLUMN_NEW], err))
        return NULL;
    OWNED(costs) base_costs = costs_compute(base, libraries, err);
    if (!base_costs || !describe_run(base_costs, &facts[COLUMN_BASE], err))
        return NULL;
    if (kind == COMPARE_WEAK_SCALING) {
        struct compared_run *small = &facts[COLUMN_BASE];
        small->scale = (double)facts[COLUMN_NEW].active_threads / small->active_threads;
        small->period *= small->scale;
    }
    return combine((const struct costs *[]){new_costs, base_costs}, kind, facts, detail);
}

// How the samples fall is binomial. The total is known to within each thread's last period.
static double variance(const struct costs *costs, unsigned column, double cost)
{
    const struct compared_run *run = &costs->comparison->runs[column];
    double total = costs->columns[column].total;
    double share = total > 0 ? CLAMP(cost / total, 0, 1) : 0;
    return run->period * share * (1 - share) * total +
           run->period * run->period * MAX(share * run->active_threads, 1) / 2;
}

static double noise(const struct costs *costs, double new_cost, double base_cost)
{
    double rounding = 1e-12 * (new_cost + base_cost);
    return rounding + DEVIATIONS * sqrt(variance(costs, COLUMN_NEW, new_cost) +
                                        variance(costs, COLUMN_BASE, base_cost));
}

bool compare_is_significant(const struct costs *costs, double new_cost, double base_cost)
{
    return fabs(new_cost - base_cost) > noise(costs, new_cost, base_cost);
}

static double wall_seconds(const struct costs *costs, unsigned column)
{
    return costs->comparison->runs[column].extent.wall_seconds;
}

bool compare_wall_time_changed(const struct costs *costs)
{
    return fabs(wall_seconds(costs, COLUMN_NEW) - wall_seconds(costs, COLUMN_BASE)) >
           WALL_TIME_NOISE_SECONDS;
}

// 0 also if either value is NAN.
static double growth_percent(double now, double base, double uncertainty)
{
    double growth = now - base - uncertainty;
    return !(growth > 0) ? 0 : base > 0 ? 100 * growth / base : INFINITY;
}

struct growth compare_growth(const struct costs *costs)
{
    double new_cost = costs->columns[COLUMN_NEW].inclusive[ROOT_CONTEXT];
    double base_cost = costs->columns[COLUMN_BASE].inclusive[ROOT_CONTEXT];
    return (struct growth){
        growth_percent(new_cost, base_cost, noise(costs, new_cost, base_cost)),
        growth_percent(wall_seconds(costs, COLUMN_NEW), wall_seconds(costs, COLUMN_BASE),
                       WALL_TIME_NOISE_SECONDS),
    };
}

static json_t *compared_run_form(const struct costs *costs, unsigned column)
{
    const struct compared_run *run = &costs->comparison->runs[column];
    json_t *form = json_object();
    json_object_set_new(form, "database", json_form_text(run->query->db->path));
    json_object_set_new(form, "ranks", json_integer(run->ranks));
    json_object_set_new(form, "active_threads", json_integer(run->active_threads));
    json_object_set_new(form, "wall_seconds", json_form_number(run->extent.wall_seconds));
    json_object_set_new(form, "total", json_form_number(costs->columns[column].total / run->scale));
    json_object_set_new(form, "left_out", json_form_number(idle_threads_cost(run->query)));
    json_object_set_new(form, "scale", json_form_number(run->scale));
    return form;
}

json_t *compare_describe(const struct costs *costs)
{
    static const char *const kinds[] = {"diff", "strong scaling", "weak scaling"};
    bool is_significant =
        compare_is_significant(costs, costs->columns[COLUMN_NEW].inclusive[ROOT_CONTEXT],
                               costs->columns[COLUMN_BASE].inclusive[ROOT_CONTEXT]);
    return json_pack("{s:s, s:o, s:o, s:b}", "kind", kinds[costs->comparison->kind], "base",
                     compared_run_form(costs, COLUMN_BASE), "new",
                     compared_run_form(costs, COLUMN_NEW), "significant", is_significant);
}
