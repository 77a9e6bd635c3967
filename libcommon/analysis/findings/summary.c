#include "libcommon/analysis/findings/summary.h"

#include "libcommon/analysis/findings/common/own_code.h"
#include "libcommon/analysis/findings/common/teams.h"
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/analysis/findings/parts/part.h"
#include "libcommon/analysis/views/origin.h"

#include <string.h>

// Cycles and the kernel's clocks tick with CPU time, and run.json says how much of that there was.
static double find_seconds_per_unit(const struct summary *summary)
{
    const struct cost_column *column = summary->costs->columns;
    enum metric_role role = column->metric->role;
    if (column->metric->unit == UNIT_SECONDS)
        return role == METRIC_CPU_TIME || role == METRIC_REAL_TIME;
    double cpu_ns = 0, total = metric_total(summary->db, column->metric);
    for (uint32_t i = 0; summary->db->run && i < summary->db->profile_count; i++)
        cpu_ns += (double)summary->db->profiles[i].facts->cpu_ns;
    return role == METRIC_TICKS && total > 0 ? cpu_ns / 1e9 / total : 0;
}

static json_t *start_document(const struct costs *costs)
{
    static const char *const lists[] = {
        "metrics",     "programs", "time",  "findings", "doubts",    "variables", "leaks",
        "allocations", "hot_path", "lines", "loops",    "functions", "sections"};
    json_t *json = json_form_header(costs, "summary");
    json_object_set_new(json, "run", json_object());
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        json_object_set_new(json, lists[i], json_array());
    return json;
}

json_t *summary_compute(const struct query *query, struct error *err)
{
    OWNED(costs) costs = costs_compute(query, summary_libraries(query), err);
    struct summary summary = {.query = query, .db = query->db, .costs = costs};
    summary.threads = costs ? thread_table_of(costs, err) : NULL;
    if (!summary.threads)
        return NULL;
    const struct db_metric *metric = query->metrics[0];
    summary.extent = extent_of(query, costs->columns[0].total);
    summary.seconds_per_unit = find_seconds_per_unit(&summary);
    summary.counts_blocked_time = metric->role == METRIC_REAL_TIME;

    OWNED(loop_costs) loops = loop_costs_compute(costs);
    summary.origins = costs->origins ?: origin_classify(query->db);
    summary.loops = loops;
    g_autoptr(GArray) hot_loops = own_code_hot_loops(&summary);
    summary.hot_loops = hot_loops;

    json_auto_t *json = summary.json = start_document(costs);
    AUTO(teams_clear) struct teams teams = {0};
    summary.teams = &teams;
    if (!teams_find(&teams, &summary, err) || !parts_write(&summary, err) ||
        !findings_write(&summary, err))
        return NULL;
    return json_incref(json);
}
