#include "libcommon/analysis/views/breakdown.h"

#include "libcommon/analysis/views/threads.h"
#include "libcommon/analysis/views/window.h"

enum { MIN_BLOCK = 32 };

// `context` comes first, so that first_at_or_after finds these as it finds plain contexts.
struct window_value {
    uint32_t context, profile;
    double seconds;
};

// One trace's inclusive times, which touch a small part of the tree.
struct sparse_sums {
    const struct db_context *contexts;
    double *seconds;
    bool *touched;
    GArray *list;
};

struct chosen_visit {
    const bool *selected;
    profile_value_fn *take;
    void *closure;
};

struct breakdown *breakdown_new(void)
{
    struct breakdown *breakdown = g_new0(struct breakdown, 1);
    breakdown->block_sums = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return breakdown;
}

void breakdown_free(struct breakdown *breakdown)
{
    if (!breakdown)
        return;
    g_clear_pointer(&breakdown->focus_roots, g_array_unref);
    g_hash_table_unref(breakdown->block_sums);
    g_clear_pointer(&breakdown->window_values, g_array_unref);
    thread_table_free(breakdown->threads);
    g_free(breakdown->peer_sums);
    g_free(breakdown);
}

static int by_context(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static unsigned first_at_or_after(GArray *sorted, uint32_t context)
{
    unsigned low = 0, high = sorted->len;
    size_t size = g_array_get_element_size(sorted);
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if (by_context(sorted->data + middle * size, &context) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_stretch(uint32_t context, double seconds, void *closure)
{
    struct sparse_sums *sums = closure;
    sums->seconds[context] += seconds;
    for (; !sums->touched[context]; context = sums->contexts[context].parent) {
        sums->touched[context] = true;
        g_array_append_val(sums->list, context);
    }
}

static void move_sums(struct sparse_sums *sums, uint32_t profile, GArray *values)
{
    g_array_sort(sums->list, by_context);
    for (unsigned i = sums->list->len; i-- > 0;) {
        uint32_t context = g_array_index(sums->list, uint32_t, i);
        struct window_value value = {context, profile, sums->seconds[context]};
        g_array_append_val(values, value);
        sums->seconds[sums->contexts[context].parent] += value.seconds;
        sums->seconds[context] = 0;
        sums->touched[context] = false;
    }
    g_array_set_size(sums->list, 0);
}

static GArray *transpose_window(const struct costs *costs)
{
    const struct database *db = costs->db;
    g_autofree double *seconds = g_new0(double, db->context_count);
    g_autofree bool *touched = g_new0(bool, db->context_count);
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(uint32_t));
    struct sparse_sums sums = {db->contexts, seconds, touched, list};
    GArray *values = g_array_new(false, false, sizeof(struct window_value));
    for (uint32_t i = 0; i < db->trace_count; i++) {
        if (costs->query->selected[db->traces[i].profile]) {
            window_visit(costs->query, &db->traces[i], add_stretch, &sums);
            move_sums(&sums, db->traces[i].profile, values);
        }
    }
    g_array_sort(values, by_context);
    return values;
}

static void take_if_chosen(uint32_t profile, double value, void *closure)
{
    const struct chosen_visit *visit = closure;
    if (visit->selected[profile])
        visit->take(profile, value, visit->closure);
}

static bool visit_unfocused(const struct costs *costs, uint32_t context, profile_value_fn *take,
                            void *closure, struct error *err)
{
    if (!costs->query->windowed) {
        struct chosen_visit visit = {costs->query->selected, take, closure};
        return values_visit_context(costs->db, costs->columns[0].metric, context, take_if_chosen,
                                    &visit, err) ||
               error_add_context(err, "reading %s", costs->db->path);
    }
    if (!costs->breakdown->window_values)
        costs->breakdown->window_values = transpose_window(costs);
    GArray *values = costs->breakdown->window_values;
    for (unsigned i = first_at_or_after(values, context); i < values->len; i++) {
        const struct window_value *value = &g_array_index(values, struct window_value, i);
        if (value->context != context)
            break;
        take(value->profile, value->seconds, closure);
    }
    return true;
}

static GArray *find_focus_roots(const struct costs *costs)
{
    GArray *roots = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t c = 1; c < costs->context_count; c++) {
        if (costs->in_focus[c] && !costs->in_focus[costs->contexts[c].parent])
            g_array_append_val(roots, c);
    }
    return roots;
}

static bool visit_roots(const struct costs *costs, size_t first, size_t count,
                        profile_value_fn *take, void *closure, struct error *err)
{
    const uint32_t *roots = &g_array_index(costs->breakdown->focus_roots, uint32_t, first);
    for (size_t i = 0; i < count; i++) {
        if (!visit_unfocused(costs, roots[i], take, closure, err))
            return false;
    }
    return true;
}

// `size` is a power of two that divides `first`. A large block is summed only once, or each caller
// on a long path would read all the roots below it.
static bool visit_block(const struct costs *costs, size_t first, size_t size,
                        profile_value_fn *take, void *closure, struct error *err)
{
    uint32_t profile_count = costs->db->profile_count;
    if (size < MAX(profile_count, MIN_BLOCK)) // So the sums take about as much room as the roots.
        return visit_roots(costs, first, size, take, closure, err);
    void *middle = GSIZE_TO_POINTER(first + size / 2); // which no other block has
    double *sums = g_hash_table_lookup(costs->breakdown->block_sums, middle);
    if (!sums) {
        g_autofree double *fresh = g_new0(double, profile_count);
        if (!visit_roots(costs, first, size, breakdown_add, fresh, err))
            return false;
        g_hash_table_insert(costs->breakdown->block_sums, middle, sums = g_steal_pointer(&fresh));
    }
    for (uint32_t profile = 0; profile < profile_count; profile++) {
        if (sums[profile] != 0)
            take(profile, sums[profile], closure);
    }
    return true;
}

bool breakdown_visit(const struct costs *costs, uint32_t context, profile_value_fn *take,
                     void *closure, struct error *err)
{
    if (!costs->in_focus || costs->in_focus[context])
        return visit_unfocused(costs, context, take, closure, err);
    if (!costs->breakdown->focus_roots)
        costs->breakdown->focus_roots = find_focus_roots(costs);
    GArray *roots = costs->breakdown->focus_roots;
    size_t end = first_at_or_after(roots, costs->contexts[context].end);
    for (size_t first = first_at_or_after(roots, context), size; first < end; first += size) {
        for (size = 1; first % (2 * size) == 0 && first + 2 * size <= end;)
            size *= 2;
        if (!visit_block(costs, first, size, take, closure, err))
            return false;
    }
    return true;
}

void breakdown_add(uint32_t profile, double value, void *by_profile)
{
    ((double *)by_profile)[profile] += value;
}

bool breakdown_sum_where(const struct costs *costs, const bool *counts, double *by_profile,
                         struct error *err)
{
    uint32_t count = costs->db->profile_count;
    g_autofree double *entering = g_new0(double, count), *leaving = g_new0(double, count);
    for (uint32_t c = 0; c < costs->context_count; c++) {
        bool parent_counts = c != ROOT_CONTEXT && counts[costs->contexts[c].parent];
        if (counts[c] != parent_counts &&
            !visit_unfocused(costs, c, breakdown_add, counts[c] ? entering : leaving, err))
            return false;
    }
    for (uint32_t i = 0; i < count; i++)
        by_profile[i] = cost_difference(entering[i], leaving[i]);
    return true;
}
