// Visits the contexts in reverse preorder, so each is finished before its parent, and only the
// ancestors of the current one are ever unfinished.
#include "hpcmerge/values/propagate.h"

#include "hpcmerge/common/order.h"

enum { VALUES_AHEAD = 12 };

// One metric at an unfinished context: its own cost, and the sums of its finished children.
struct cell {
    double point, inside, outside_loops, below;
    bool has_own_cost; // in any but `below`
};

struct propagator {
    const struct plan *plan;
    struct rows rows;
    uint32_t *metrics, *slot_of_metric; // those that this profile has, ascending; and the inverse
    uint32_t metric_count;
    uint32_t *unfinished; // a stack of contexts
    struct cell *cells;   // `metric_count` for each of them
    size_t depth, max_depth;
};

struct propagator *propagator_new(const struct plan *plan)
{
    struct propagator *propagator = g_new0(struct propagator, 1);
    propagator->plan = plan;
    propagator->metrics = g_new(uint32_t, plan->metrics.count);
    propagator->slot_of_metric = g_new(uint32_t, plan->metrics.count);
    return propagator;
}

void propagator_free(struct propagator *propagator)
{
    if (!propagator)
        return;
    rows_clear(&propagator->rows);
    g_free(propagator->metrics);
    g_free(propagator->slot_of_metric);
    g_free(propagator->unfinished);
    g_free(propagator->cells);
    g_free(propagator);
}

// Leaves each value with the slot of its metric.
static void assign_slots(struct propagator *state, struct measured_value *values, size_t count)
{
    const struct plan *plan = state->plan;
    memset(state->slot_of_metric, 0, plan->metrics.count * sizeof *state->slot_of_metric);
    for (size_t i = 0; i < count; i++)
        state->slot_of_metric[values[i].metric] = 1;
    state->metric_count = 0;
    for (uint32_t metric = 0; metric < plan->metrics.count; metric++) {
        if (state->slot_of_metric[metric]) {
            state->slot_of_metric[metric] = state->metric_count;
            state->metrics[state->metric_count++] = metric;
        }
    }
    for (size_t i = 0; i < count; i++)
        values[i].metric = state->slot_of_metric[values[i].metric];
    state->depth = state->max_depth = 0;
}

static struct cell *top_cells(const struct propagator *state)
{
    return state->cells + (state->depth - 1) * state->metric_count;
}

static void push(struct propagator *state, uint32_t context)
{
    if (state->depth == state->max_depth) {
        state->max_depth = 2 * state->depth + 16;
        state->unfinished = g_renew(uint32_t, state->unfinished, state->max_depth);
        state->cells =
            g_renew(struct cell, state->cells, state->max_depth * state->metric_count + 1);
    }
    state->unfinished[state->depth++] = context;
    memset(top_cells(state), 0, state->metric_count * sizeof(struct cell));
}

// Emits the values of the context on top, last first, and hands them on to its parent.
static void finish_top(struct propagator *state)
{
    uint32_t context = state->unfinished[state->depth - 1], parent = state->plan->parent[context];
    enum nesting nesting = state->plan->nesting[context];
    struct cell *cells = top_cells(state), *parent_cells = cells;
    if (state->depth > 1 && state->unfinished[state->depth - 2] == parent)
        parent_cells -= state->metric_count;
    if (parent_cells != cells || context == DB_GLOBAL_CONTEXT)
        state->depth--;
    else
        state->unfinished[state->depth - 1] = parent;

    rows_begin(&state->rows, context, (size_t)state->metric_count * VALUE_SCOPE_COUNT);
    struct rows rows = state->rows; // A copy stays in registers.
    for (uint32_t slot = state->metric_count; slot--;) {
        struct cell cell = cells[slot];
        uint32_t metric = state->metrics[slot];
        double execution = cell.point + cell.below, function = cell.point + cell.inside;
        rows_put(&rows, value_id(metric, VALUE_EXECUTION), execution);
        // Most contexts are callers, which have nothing else.
        if (!cell.has_own_cost) {
            if (parent_cells != cells)
                parent_cells[slot].below += execution;
            continue;
        }
        rows_put(&rows, value_id(metric, VALUE_LEX_AWARE),
                 nesting == NESTING_LOOP ? cell.point + cell.outside_loops : function);
        rows_put(&rows, value_id(metric, VALUE_FUNCTION), function);
        rows_put(&rows, value_id(metric, VALUE_POINT), cell.point);
        cells[slot] = (struct cell){0};
        parent_cells[slot].below += execution;
        if (nesting != NESTING_CALL) {
            parent_cells[slot].inside += function;
            parent_cells[slot].has_own_cost = true;
        }
        if (nesting == NESTING_LINE)
            parent_cells[slot].outside_loops += function;
    }
    rows_finish(&rows);
    state->rows.size = rows.size;
}

// With the database's numbers of contexts and metrics.
static bool read_values(const struct plan *plan, const struct spooled_profile *place,
                        struct measured_value *values)
{
    struct shared_file *file = &plan->spool->file;
    if (!shared_file_read(file, values, place->value_count * sizeof *values, place->at))
        return false;
    for (size_t i = 0; i < place->value_count; i++) {
        values[i].node = plan->numbering.context_of_call[values[i].node];
        values[i].metric = plan->numbering.metric[values[i].metric];
    }
    return !place->derived_count ||
           shared_file_read(file, values + place->value_count,
                            place->derived_count * sizeof *values, place->derived_at);
}

// In preorder, the nearest callers of a context mostly lie just before it.
static void prefetch_callers(const struct plan *plan, uint32_t context)
{
    enum { PER_CACHE_LINE = 64 / sizeof *plan->parent };
    __builtin_prefetch(&plan->parent[context]);
    __builtin_prefetch(&plan->parent[context - MIN(context, PER_CACHE_LINE)]);
    __builtin_prefetch(&plan->nesting[context]);
}

struct rows *propagate(struct propagator *state, uint32_t spooled)
{
    const struct plan *plan = state->plan;
    const struct spooled_profile *place = spool_profile(plan->spool, spooled);
    size_t left = place->value_count + place->derived_count;
    g_autofree struct measured_value *values = g_new(struct measured_value, left);
    g_autofree uint64_t *by_context = g_new(uint64_t, left);
    state->rows.size = (struct rows_size){0};
    if (!read_values(plan, place, values))
        return &state->rows;
    assign_slots(state, values, left);
    for (uint32_t i = 0; i < left; i++)
        by_context[i] = pair_of(values[i].node, i);
    order_pairs(by_context, left);

    while (left || state->depth) {
        uint32_t next = left ? pair_key(by_context[left - 1]) : DB_GLOBAL_CONTEXT;
        if (left && (!state->depth || next > state->unfinished[state->depth - 1])) {
            push(state, next);
            prefetch_callers(plan, pair_key(by_context[left - MIN(left, VALUES_AHEAD)]));
        }
        if (left && next == state->unfinished[state->depth - 1]) {
            const struct measured_value *value = &values[pair_index(by_context[--left])];
            struct cell *cell = &top_cells(state)[value->metric];
            cell->point += value->value;
            cell->has_own_cost = true;
        } else {
            finish_top(state);
        }
    }
    return &state->rows;
}
