// The variables that a data-centric metric is charged to.
#include "libcommon/analysis/findings/parts/part.h"

#include "libcommon/analysis/views/breakdown.h"
#include "libcommon/base/containers/key_table.h"
#include "libcommon/formats/database/labels.h"

#include <stdlib.h>

// Blocks from one line are one variable.
struct variable {
    uint32_t site; // the allocating line or frame, a static variable's frame, or a label
    const char *storage;
    double cost;
    GArray *accesses; // the contexts that its accesses hang below
};

static bool is_label(const struct db_context *context, const char *label)
{
    return context_is_frame(context) && !context->function->module &&
           g_str_equal(context->function->name, label);
}

static void clear_variable(void *variable)
{
    g_array_unref(((struct variable *)variable)->accesses);
}

static int by_cost(const void *left, const void *right)
{
    const struct variable *a = left, *b = right;
    return (a->cost < b->cost) - (a->cost > b->cost);
}

static GArray *find_variables(const struct costs *costs)
{
    GArray *variables = g_array_new(false, false, sizeof(struct variable));
    g_array_set_clear_func(variables, clear_variable);
    AUTO(key_table_clear) struct key_table sites = {0};
    const char *storage = "unknown";
    for (uint32_t c = 1; c < costs->context_count; c++) {
        const struct db_context *context = &costs->contexts[c];
        if (is_label(&costs->contexts[context->parent], LABEL_DATACENTRIC))
            storage = is_label(context, LABEL_HEAP)     ? "heap"
                      : is_label(context, LABEL_STATIC) ? "static"
                                                        : "unknown";
        if (!is_label(context, LABEL_ACCESS) || costs->columns[0].inclusive[c] == 0)
            continue;
        uint32_t at = g_str_equal(storage, "heap") ? costs->above[c] : context->parent;
        const struct db_context *site = &costs->contexts[at];
        uint32_t number = key_table_add(
            &sites, (struct key){site->function->index, site->line, (uintptr_t)site->file});
        if (number == variables->len) {
            struct variable variable = {at, storage, 0,
                                        g_array_new(false, false, sizeof(uint32_t))};
            g_array_append_val(variables, variable);
        }
        struct variable *variable = &g_array_index(variables, struct variable, number);
        variable->cost += costs->columns[0].inclusive[c];
        g_array_append_val(variable->accesses, c);
        c = context->end - 1;
    }
    g_array_sort(variables, by_cost);
    return variables;
}

// The context where most of the variable's cost arises.
static uint32_t main_access(const struct costs *costs, const struct variable *variable)
{
    const double *own = costs->columns[0].own;
    uint32_t most = g_array_index(variable->accesses, uint32_t, 0);
    for (unsigned i = 0; i < variable->accesses->len; i++) {
        uint32_t top = g_array_index(variable->accesses, uint32_t, i);
        for (uint32_t c = top; c < costs->contexts[top].end; c++)
            most = own[c] > own[most] ? c : most;
    }
    return most;
}

static bool describe_access(json_t *entry, const struct costs *costs,
                            const struct variable *variable, struct error *err)
{
    g_autofree double *by_profile = g_new0(double, costs->db->profile_count);
    for (unsigned i = 0; i < variable->accesses->len; i++) {
        if (!breakdown_visit(costs, g_array_index(variable->accesses, uint32_t, i), breakdown_add,
                             by_profile, err))
            return false;
    }
    // Every rank has its own copy, so threads are counted by their number within a rank.
    AUTO(key_table_clear) struct key_table numbers = {0};
    g_autofree double *by_number = g_new0(double, costs->db->profile_count + 1);
    uint32_t most = 0;
    for (uint32_t p = 0; p < costs->db->profile_count; p++) {
        if (by_profile[p] == 0)
            continue;
        uint32_t number =
            key_table_add(&numbers, (struct key){.value = costs->db->profiles[p].thread});
        by_number[number] += by_profile[p];
        most = by_number[number] > by_number[most] ? number : most;
    }
    uint32_t context = main_access(costs, variable);
    const struct db_context *access = &costs->contexts[context];
    json_auto_t *place = summary_entry(costs, access->function, access->file, access->line, 0);
    json_object_set(entry, "access", json_object_get(place, "name"));
    json_object_set_new(entry, "access_context", json_integer(context));
    json_object_set_new(entry, "threads", json_integer(numbers.count));
    json_object_set_new(
        entry, "main_thread",
        json_integer(numbers.count ? (int32_t)numbers.keys[most].value : NO_THREAD));
    json_object_set_new(entry, "main_thread_percent",
                        json_form_number(round(100 * by_number[most] / variable->cost)));
    return true;
}

static bool list_variables(struct summary *summary, const struct costs *costs, struct error *err)
{
    g_autoptr(GArray) variables = find_variables(costs);
    for (unsigned i = 0; i < MIN(variables->len, SUMMARY_LIST_LENGTH); i++) {
        const struct variable *variable = &g_array_index(variables, struct variable, i);
        const struct db_context *site = &costs->contexts[variable->site];
        json_t *entry =
            summary_entry(costs, site->function, site->file, site->line, variable->cost);
        json_object_set_new(entry, "storage", json_string(variable->storage));
        summary_append(summary, "variables", entry);
        if (!describe_access(entry, costs, variable, err))
            return false;
    }
    return true;
}

// That of the chosen metric, or else any.
static const struct db_metric *find_metric_by_variable(const struct summary *summary)
{
    const struct db_metric *found = NULL;
    for (uint32_t i = 0; i < summary->db->metric_count; i++) {
        const struct db_metric *metric = &summary->db->metrics[i];
        if (metric->by_variable &&
            (!found || g_str_has_prefix(metric->name, summary->query->metrics[0]->name)))
            found = metric;
    }
    return found;
}

static bool write_variables(struct summary *summary, struct error *err)
{
    const struct db_metric *metric = find_metric_by_variable(summary);
    if (!metric || summary->query->windowed)
        return true;
    AUTO(variant_clear) struct variant variant = {0};
    return variant_compute(&variant, summary->query, metric, NULL,
                           summary_libraries(summary->query), err) &&
           list_variables(summary, variant.costs, err);
}

const struct part variables_part = {.write = write_variables};
