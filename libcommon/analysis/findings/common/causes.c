#include "libcommon/analysis/findings/common/causes.h"

#include "libcommon/base/containers/key_table.h"

static bool starts_to_wait(const struct summary *summary, uint32_t c)
{
    const uint8_t *activities = summary->threads->activities;
    return activities[c] != activities[summary->db->contexts[c].parent] &&
           (activities[c] == ACTIVITY_MPI || activities[c] == ACTIVITY_OMP_BARRIER ||
            activities[c] == ACTIVITY_OMP_LOCK);
}

bool time_by_function_compute(struct time_by_function *time, const struct summary *summary,
                              const bool *selected, const bool *counts, struct error *err)
{
    AUTO(variant_clear) struct variant variant = {0};
    struct query unhidden = *summary->query;
    unhidden.hidden = NULL;
    if (!variant_compute(&variant, &unhidden, summary->query->metrics[0], selected, SHOW_LIBRARIES,
                         err))
        return false;
    const struct cost_column *column = variant.costs->columns;
    const struct db_context *contexts = summary->db->contexts;
    time->work = g_new0(double, summary->db->function_count);
    time->waiting = g_new0(double, summary->db->function_count);
    time->frame = g_new0(uint32_t, summary->db->function_count);
    g_autofree double *most = g_new0(double, summary->db->function_count);
    for (uint32_t c = 1; c < summary->db->context_count; c++) {
        uint32_t shown = summary->costs->hidden[c] ? summary->costs->above[c] : c;
        uint32_t function = contexts[shown].function->index;
        if (counts[c])
            time->work[function] += column->own[c] * summary->seconds_per_unit;
        else if (starts_to_wait(summary, c))
            time->waiting[contexts[c].function->index] +=
                column->inclusive[c] * summary->seconds_per_unit;
        if (counts[c] && column->own[c] > most[function]) {
            most[function] = column->own[c];
            time->frame[function] = contexts[shown].frame;
        }
    }
    return true;
}

void time_by_function_clear(struct time_by_function *time)
{
    g_free(time->work);
    g_free(time->waiting);
    g_free(time->frame);
}

uint32_t cause_find(const struct summary *summary, const double *more, const double *less)
{
    uint32_t cause = 0;
    double largest = 0;
    for (uint32_t f = 0; f < summary->db->function_count; f++) {
        double excess = more[f] - (less ? less[f] : 0);
        if (excess > largest) {
            largest = excess;
            cause = f;
        }
    }
    return cause;
}

// In any language's binding, and in the function that Open MPI jumps to.
static bool starts_or_ends_mpi(const char *name)
{
    return strcasestr(name, "mpi_init") || strcasestr(name, "mpi_finalize");
}

struct waiting_calls cause_of_waiting(const struct summary *summary, enum activity activity)
{
    const struct costs *costs = summary->costs;
    AUTO(key_table_clear) struct key_table calls = {0};
    g_autoptr(GArray) sums = g_array_new(false, true, sizeof(double));
    struct waiting_calls found = {ROOT_CONTEXT, 0};
    double most = 0;
    for (uint32_t c = 1; c < costs->context_count; c++) {
        if (summary->threads->activities[c] != activity || !starts_to_wait(summary, c))
            continue;
        if (starts_or_ends_mpi(costs->contexts[c].function->name)) {
            found.start_and_end += costs->columns[0].inclusive[c];
            continue;
        }
        const struct db_context *site = &costs->contexts[costs->above[c]];
        uint32_t number = key_table_add(&calls, (struct key){costs->contexts[c].function->index,
                                                             site->function->index, site->line});
        double *sum = &g_array_index(g_array_set_size(sums, calls.count), double, number);
        *sum += costs->columns[0].inclusive[c];
        if (*sum > most) {
            most = *sum;
            found.costliest = c;
        }
    }
    return found;
}
