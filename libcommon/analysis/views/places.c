#include "libcommon/analysis/views/places.h"

#include "libcommon/analysis/views/names.h"
#include "libcommon/base/containers/key_table.h"

static int by_cost(const void *left, const void *right)
{
    const struct place_cost *a = left, *b = right;
    return (a->cost < b->cost) - (a->cost > b->cost);
}

static struct key key_of(const struct db_context *context)
{
    return (struct key){context->file ? context->file->index + 1 : 0,
                        context->function ? context->function->index + 1 : 0, context->line};
}

GArray *places_sum(const struct costs *costs, const GArray *items)
{
    g_autoptr(GArray) sorted = g_array_new(false, false, sizeof(struct place_cost));
    g_array_sort(g_array_append_vals(sorted, items->data, items->len), by_cost);
    GArray *places = g_array_new(false, false, sizeof(struct place_cost));
    AUTO(key_table_clear) struct key_table numbers = {0};
    for (unsigned i = 0; i < sorted->len; i++) {
        struct place_cost item = g_array_index(sorted, struct place_cost, i);
        if (item.cost <= 0 || (costs->in_focus && !costs->in_focus[item.context]))
            continue;
        if (costs->hidden[item.context])
            item.context = costs->above[item.context];
        uint32_t number = key_table_add(&numbers, key_of(&costs->contexts[item.context]));
        if (number == places->len)
            g_array_append_val(places, item);
        else
            g_array_index(places, struct place_cost, number).cost += item.cost;
    }
    g_array_sort(places, by_cost);
    return places;
}

GArray *places_by_cost(const struct costs *costs, const double *by_context)
{
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(struct place_cost));
    for (uint32_t c = 1; c < costs->context_count; c++) {
        if (by_context[c] > 0)
            g_array_append_val(items, ((struct place_cost){c, by_context[c]}));
    }
    return places_sum(costs, items);
}

char *place_brief(const struct database *db, uint32_t context)
{
    const struct db_context *at = &db->contexts[context];
    if (context == ROOT_CONTEXT)
        return NULL;
    return at->file && at->line ? g_strdup_printf("%s:%u", at->file->name, at->line)
                                : name_brief(at->function->name);
}

bool keyed_is_chosen(const struct costs *costs, const struct keyed_value *value)
{
    uint32_t context = database_context(costs->db, value->context_id);
    return context != NO_CONTEXT && query_covers(costs->query, value->profile) &&
           (!costs->in_focus || costs->in_focus[context]);
}

uint32_t keyed_slowest_place(const struct costs *costs, const GPtrArray *values)
{
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(struct place_cost));
    AUTO(key_table_clear) struct key_table numbers = {0};
    for (unsigned i = 0; i < values->len; i++) {
        const struct keyed_value *value = values->pdata[i];
        uint32_t number = key_table_add(&numbers, (struct key){.value = value->context_id});
        if (number == items->len)
            g_array_append_val(
                items, ((struct place_cost){database_context(costs->db, value->context_id), 0}));
        // A call that never returned may have no time.
        g_array_index(items, struct place_cost, number).cost += MAX(keyed_seconds(value), 1e-9);
    }
    g_autoptr(GArray) places = places_sum(costs, items);
    return places->len ? g_array_index(places, struct place_cost, 0).context : ROOT_CONTEXT;
}
