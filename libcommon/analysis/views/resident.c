#include "libcommon/analysis/views/resident.h"

static int by_time(const void *left, const void *right)
{
    const struct resident_point *a = left, *b = right;
    return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

static const struct keyed_value *first_of_profile(const struct keyed_values *keyed,
                                                  uint32_t profile)
{
    uint64_t low = 0;
    for (uint64_t high = keyed->count; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (keyed->values[middle].profile < profile)
            low = middle + 1;
        else
            high = middle;
    }
    return keyed->values + low;
}

GArray *resident_series(const struct database *db, const struct keyed_values *keyed,
                        const struct process_facts *process)
{
    GArray *points = g_array_new(false, false, sizeof(struct resident_point));
    for (uint32_t p = 0; keyed->count && p < db->profile_count; p++) {
        if (db->profiles[p].process != process)
            continue;
        for (const struct keyed_value *value = first_of_profile(keyed, p);
             value < keyed->values + keyed->count && value->profile == p; value++) {
            struct resident_point point = {(double)value->amounts.time_ns,
                                           (double)value->amounts.bytes};
            if (value->kind == KEY_RESIDENT)
                g_array_append_val(points, point);
        }
    }
    g_array_sort(points, by_time);
    return points;
}

static int by_peak(const void *left, const void *right)
{
    const struct process_facts *const *a = left, *const *b = right;
    return ((*a)->peak_resident_bytes < (*b)->peak_resident_bytes) -
           ((*a)->peak_resident_bytes > (*b)->peak_resident_bytes);
}

GPtrArray *resident_processes(const struct database *db, const bool *profiles)
{
    GPtrArray *processes = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (uint32_t p = 0; p < db->profile_count; p++) {
        const struct process_facts *process = db->profiles[p].process;
        if (process && process->peak_resident_bytes > 0 && (!profiles || profiles[p]) &&
            g_hash_table_add(seen, (void *)process))
            g_ptr_array_add(processes, (void *)process);
    }
    g_ptr_array_sort(processes, by_peak);
    return processes;
}

char *process_name(const struct process_facts *process)
{
    return process->rank != NO_RANK
               ? g_strdup_printf("rank %d", process->rank)
               : g_strdup_printf("process %d (%s)", process->pid, process->program);
}
