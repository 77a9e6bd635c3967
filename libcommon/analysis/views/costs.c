#include "libcommon/analysis/views/costs.h"

#include "libcommon/analysis/views/activity.h"
#include "libcommon/analysis/views/breakdown.h"
#include "libcommon/analysis/views/loop_bodies.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/python.h"
#include "libcommon/analysis/views/python_calls.h"
#include "libcommon/analysis/views/window.h"
#include "libcommon/formats/database/labels.h"
#include "libcommon/formats/database/values.h"

#include <string.h>

void costs_sum_up(const struct costs *costs, struct cost_column *column)
{
    memcpy(column->inclusive, column->own, costs->context_count * sizeof(double));
    for (uint32_t c = costs->context_count - 1; c > ROOT_CONTEXT; c--)
        column->inclusive[costs->contexts[c].parent] += column->inclusive[c];
}

struct db_context costs_context(const struct costs *costs, uint32_t context)
{
    struct db_context shown = costs->contexts[context];
    uint32_t body = costs_loop_partner(costs, context);
    if (body && shown.kind == CONTEXT_LOOP) {
        shown.function = costs->contexts[body].function;
        shown.file = shown.function->file;
        shown.line = shown.function->line;
    }
    return shown;
}

double costs_hidden_part(const struct costs *costs, const struct cost_column *column, uint32_t top)
{
    double shown = 0;
    for (uint32_t c = top + 1; c < costs->contexts[top].end;) {
        bool is_shown = !costs->hidden[c] || costs_is_users_loop(costs, c);
        shown += is_shown ? column->inclusive[c] : 0;
        c = is_shown ? costs->contexts[c].end : c + 1;
    }
    return cost_difference(column->inclusive[top], shown);
}

// Expression templates do their work in whatever call needs the result, such as a constructor or
// norm(). So this follows most of the cost down to the first function that loops over it, or that
// lies in another module.
static struct hidden_call find_working_call(const struct costs *costs, uint32_t frame, double cost)
{
    const struct db_context *contexts = costs->contexts;
    const double *inclusive = costs->columns[0].inclusive;
    uint32_t working = frame;
    for (uint32_t c = frame + 1, end = contexts[frame].end; c < end;) {
        if (inclusive[c] <= inclusive[frame] / 2) {
            c = contexts[c].end;
            continue;
        }
        if (!costs->hidden[c] || contexts[c].kind == CONTEXT_LOOP)
            break;
        working = contexts[c].frame;
        if (contexts[c].function->module != contexts[frame].function->module)
            break;
        end = contexts[c++].end;
    }
    return (struct hidden_call){contexts[working].function, MIN(cost, inclusive[working]), NULL};
}

struct hidden_call costs_hidden_call(const struct costs *costs, uint32_t frame)
{
    const double *inclusive = costs->columns[0].inclusive;
    struct hidden_call label = {0};
    double called_back = 0;
    for (uint32_t c = frame + 1; c < costs->contexts[frame].end;) {
        const struct db_context *context = &costs->contexts[c];
        if (!costs->hidden[c])
            called_back += inclusive[c];
        else if (context_is_frame(context) && !context->function->module)
            label = (struct hidden_call){context->function, label.cost + inclusive[c], NULL};
        c = costs->hidden[c] ? c + 1 : context->end;
    }
    double cost = cost_difference(inclusive[frame], called_back);
    if (label.cost > cost / 2)
        return (struct hidden_call){label.callee, MIN(label.cost, cost), NULL};
    const struct db_function *callee = costs->contexts[frame].function;
    if (costs->origins && costs->origins[callee->index] == ORIGIN_TEMPLATES && called_back < cost)
        return find_working_call(costs, frame, cost);
    struct hidden_call call = {callee, cost, NULL};
    const struct db_function *caller = costs->contexts[costs->contexts[frame].parent].function;
    if (costs->python && python_is_bytecode(costs->python[caller->index]))
        python_describe_call(costs, frame, &call);
    return call;
}

static bool read_values(const struct costs *costs, struct cost_column *column, struct error *err)
{
    const struct database *db = costs->db;
    const struct query *query = costs->query;
    if (!(query->windowed ? window_add_costs(query, column->inclusive, err)
                          : values_add_selected(db, column->metric, query->selected,
                                                query->selected_count, column->inclusive, err)))
        return false;
    // Other writers charge costs to contexts that they do not list, so only this is always right.
    for (uint32_t c = 1; c < db->context_count; c++)
        column->own[db->contexts[c].parent] += column->inclusive[c];
    for (uint32_t c = 0; c < db->context_count; c++)
        column->own[c] = cost_difference(column->inclusive[c], column->own[c]);
    return true;
}

static void find_focus(struct costs *costs)
{
    costs->in_focus = g_new0(bool, costs->context_count);
    for (uint32_t c = 1; c < costs->context_count; c++) {
        const struct db_context *context = &costs->contexts[c];
        costs->in_focus[c] =
            costs->in_focus[context->parent] || costs->query->focused[context->function->index];
    }
}

// A data-centric profile has the paths of allocations and accesses below labels.
static bool starts_a_path(const struct db_context *context)
{
    const struct db_function *function = context->function;
    return context->kind == CONTEXT_ENTRY ||
           (!function->module &&
            (g_str_equal(function->name, LABEL_HEAP) || g_str_equal(function->name, LABEL_ACCESS)));
}

static void find_hidden(struct costs *costs, enum library_frames libraries)
{
    const bool *unwanted = costs->query->hidden;
    const uint8_t *origins = costs->origins;
    g_autofree uint8_t *activities = origins ? activity_classify(costs->db) : NULL;
    g_autofree bool *below_python = g_new0(bool, costs->context_count);
    for (uint32_t c = 1; c < costs->context_count; c++) {
        const struct db_context *context = &costs->contexts[c];
        uint32_t parent = context->parent, function = context->function->index;
        enum python_code code = costs->python ? costs->python[function] : PYTHON_UNRELATED;
        below_python[c] = below_python[parent] || python_is_bytecode(code);
        costs->above[c] = costs->hidden[parent] ? costs->above[parent] : parent;
        if (!context_is_frame(context)) {
            costs->hidden[c] = costs->hidden[parent];
            continue;
        }
        bool is_in_mpi =
            origins && (activities[c] == ACTIVITY_MPI || activities[c] == ACTIVITY_NONE);
        // A library's frame stays where there is no caller to charge.
        bool is_library =
            origins && !starts_a_path(&costs->contexts[costs->above[c]]) &&
            (origins[function] != ORIGIN_USER || (is_in_mpi && context->function->module) ||
             (code == PYTHON_INSTALLED && below_python[c]));
        if (is_library && libraries == SHOW_ONLY_WAITS && activities[c] != activities[parent])
            is_library = false;
        costs->hidden[c] = is_library || (unwanted && unwanted[function]);
    }
}

static void reshape(const struct costs *costs, struct cost_column *column)
{
    if (costs->in_focus) {
        for (uint32_t c = 0; c < costs->context_count; c++)
            column->own[c] *= costs->in_focus[c];
        costs_sum_up(costs, column);
    }
    for (uint32_t c = 1; c < costs->context_count; c++) {
        if (costs->hidden[c]) {
            column->own[costs->above[c]] += column->own[c];
            column->own[c] = 0;
        }
    }
}

struct costs *costs_outline(const struct query *query, enum library_frames libraries)
{
    const struct database *db = query->db;
    struct costs *costs = g_new(struct costs, 1);
    *costs = (struct costs){
        .query = query,
        .db = db,
        .contexts = db->contexts,
        .context_count = db->context_count,
        .function_count = db->function_count,
        .hidden = g_new0(bool, db->context_count),
        .above = g_new0(uint32_t, db->context_count),
        .origins = libraries != SHOW_LIBRARIES ? origin_classify(db) : NULL,
        .python = libraries != SHOW_LIBRARIES ? python_classify(db) : NULL,
        .loop_partners = loop_bodies_pair(db),
        .breakdown = breakdown_new(),
    };
    find_hidden(costs, libraries);
    if (query->focused)
        find_focus(costs);
    return costs;
}

struct costs *costs_compute(const struct query *query, enum library_frames libraries,
                            struct error *err)
{
    const struct database *db = query->db;
    OWNED(costs) costs = costs_outline(query, libraries);
    for (unsigned i = 0; i < query->metric_count; i++) {
        struct cost_column *column = &costs->columns[costs->column_count++];
        column->metric = query->metrics[i];
        column->inclusive = g_new0(double, db->context_count);
        column->own = g_new0(double, db->context_count);
        if (!read_values(costs, column, err)) {
            error_add_context(err, "reading %s", db->path);
            return NULL;
        }
        column->total = column->inclusive[ROOT_CONTEXT];
        reshape(costs, column);
    }
    return g_steal_pointer(&costs);
}

void costs_free(struct costs *costs)
{
    if (!costs)
        return;
    for (unsigned i = 0; i < costs->column_count; i++) {
        g_free(costs->columns[i].inclusive);
        g_free(costs->columns[i].own);
    }
    if (costs->contexts != costs->db->contexts)
        g_free((void *)costs->contexts);
    g_free(costs->hidden);
    g_free(costs->above);
    g_free(costs->in_focus);
    g_free(costs->python);
    g_free(costs->loop_partners);
    breakdown_free(costs->breakdown);
    if (costs->comparison)
        costs->free_comparison(costs->comparison);
    g_free(costs);
}
