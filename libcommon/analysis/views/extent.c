#include "libcommon/analysis/views/extent.h"

#include <math.h>

struct span {
    int64_t start_ns, end_ns;
};

static int64_t aligned(const struct process_facts *process, int64_t date_ns)
{
    return MAX((int64_t)((uint64_t)date_ns + process->clock_offset_ns), 0);
}

static void widen_span(GHashTable *spans, const struct process_facts *process)
{
    struct span *span = g_hash_table_lookup(spans, process->run);
    if (!span) {
        span = g_new(struct span, 1);
        *span = (struct span){INT64_MAX, 0};
        g_hash_table_insert(spans, (char *)process->run, span);
    }
    if (process->start_ns > 0 && process->end_ns > process->start_ns)
        *span = (struct span){MIN(span->start_ns, aligned(process, process->start_ns)),
                              MAX(span->end_ns, aligned(process, process->end_ns))};
}

static void count_processes(const struct query *query, struct extent *extent)
{
    g_autoptr(GHashTable) processes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) hosts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) spans = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (uint32_t i = 0; i < query->db->profile_count; i++) {
        const struct process_facts *process = query->db->profiles[i].process;
        if (query_covers(query, i) && process && g_hash_table_add(processes, (void *)process)) {
            g_hash_table_add(hosts, (char *)process->host);
            widen_span(spans, process);
        }
    }
    extent->processes = g_hash_table_size(processes);
    extent->hosts = g_hash_table_size(hosts);
    extent->runs = g_hash_table_size(spans);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, spans);
    for (void *value; g_hash_table_iter_next(&iterator, NULL, &value);) {
        const struct span *span = value;
        if (span->end_ns)
            extent->wall_seconds += (double)(span->end_ns - span->start_ns) / 1e9;
    }
}

static double metric_period(const struct database *db, const struct db_metric *metric)
{
    if (metric->facts.sampling == SAMPLING_EXACT)
        return 0;
    if (metric->facts.samples == 0)
        return NAN;
    return metric_total(db, metric) / (double)metric->facts.samples;
}

char *metric_share_caveat(const struct db_metric *metric)
{
    if (metric->facts.sampling != SAMPLING_SHARE)
        return NULL;
    g_autofree char *share =
        metric->facts.rate > 0 ? g_strdup_printf("%g%%", 100 * metric->facts.rate) : NULL;
    return g_strdup_printf(
        "The bytes are not totals: hpcrun -mp tracked only %s of the allocations", share ?: "some");
}

struct extent extent_of(const struct query *query, double total)
{
    struct extent extent = {0};
    count_processes(query, &extent);
    if (query->windowed || extent.wall_seconds == 0)
        extent.wall_seconds = (double)(query->to_ns - query->from_ns) / 1e9;
    if (extent.wall_seconds == 0)
        extent.wall_seconds = NAN;
    extent.period = metric_period(query->db, query->metrics[0]);
    extent.samples = extent.period > 0 ? round(total / extent.period) : NAN;
    return extent;
}

double thinned_step_seconds(const struct database *db)
{
    uint64_t step_ns = 0;
    for (const struct db_profile *profile = db->profiles;
         profile < db->profiles + db->profile_count; profile++)
        if (db->trace_count && profile->facts && profile->facts->trace_halvings)
            step_ns = MAX(step_ns, trace_step_ns(profile->process, profile->facts));
    return (double)step_ns / 1e9;
}
