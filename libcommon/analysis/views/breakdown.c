#include "libcommon/analysis/views/breakdown.h"

#include "libcommon/analysis/views/context_order.h"
#include "libcommon/analysis/views/threads.h"
#include "libcommon/analysis/views/window.h"

enum { MIN_BLOCK = 32 };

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
    thread_table_free(breakdown->threads);
    g_free(breakdown->peer_sums);
    g_free(breakdown);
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
    struct chosen_visit visit = {costs->query->selected, take, closure};
    return window_visit_context(costs->query, context, take_if_chosen, &visit, err) ||
           error_add_context(err, "reading %s", costs->db->path);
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
    size_t end = context_lower_bound(roots, costs->contexts[context].end);
    for (size_t first = context_lower_bound(roots, context), size; first < end; first += size) {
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
