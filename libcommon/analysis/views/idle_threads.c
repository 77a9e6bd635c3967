#include "libcommon/analysis/views/idle_threads.h"

#include "libcommon/analysis/views/quantity.h"
#include "libcommon/analysis/views/threads.h"
#include "libcommon/analysis/views/window.h"

static const double NOTABLE_SHARE = 0.05; // of the total

struct idle_sum {
    const bool *idle;
    double cost;
};

void idle_threads_leave_out(struct query *query, bool is_forced)
{
    uint32_t count = query->db->profile_count;
    // A thread that causes no waiting is not idle for that.
    if (query->idle || count < 2 || metric_is_blame(query->metrics[0]))
        return;
    g_autofree bool *all = memset(g_new(bool, count), true, count);
    struct query whole_run = {.db = query->db,
                              .metrics = {query->metrics[0]},
                              .metric_count = 1,
                              .selected = all,
                              .selected_count = count};
    struct error unused; // The caller meets it when it computes costs.
    OWNED(costs) costs = costs_compute(&whole_run, SHOW_LIBRARIES, &unused);
    const struct thread_table *table = costs ? thread_table_of(costs, &unused) : NULL;
    if (!table)
        return;
    double cost = 0;
    for (uint32_t p = 0; p < count; p++)
        cost += table->threads[p].is_active ? 0 : table->threads[p].total;
    if (!is_forced && cost <= NOTABLE_SHARE * costs->columns[0].total)
        return;

    query->idle = g_new0(bool, count);
    for (uint32_t p = 0; p < count; p++) {
        bool is_stream = query->db->profiles[p].kind == PROFILE_STREAM;
        query->idle[p] = query->selected[p] && !table->threads[p].is_active && !is_stream;
        query->selected[p] &= !query->idle[p];
        query->idle_count += query->idle[p];
    }
    query->selected_count -= query->idle_count;
}

static void add_if_idle(uint32_t profile, double value, void *closure)
{
    struct idle_sum *sum = closure;
    sum->cost += sum->idle[profile] ? value : 0;
}

double idle_threads_cost(const struct query *query)
{
    struct idle_sum sum = {query->idle, 0};
    struct error unused; // These values were read when the threads were left out.
    if (query->idle_count)
        window_visit_context(query, ROOT_CONTEXT, add_if_idle, &sum, &unused);
    return sum.cost;
}

char *idle_threads_describe(const struct query *query)
{
    if (!query->idle_count)
        return NULL;
    return g_strdup_printf("without %u idle thread%s (%s)", query->idle_count,
                           query->idle_count == 1 ? "" : "s",
                           quantity_brief(query->metrics[0]->unit, idle_threads_cost(query)).text);
}
