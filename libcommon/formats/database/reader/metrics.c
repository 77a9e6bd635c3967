// The metrics, and under which ids their inclusive values are stored.
#include "libcommon/formats/database/reader/storage.h"

#include "libcommon/formats/measurement/common/metric_guess.h"

enum { MAX_STORED_METRICS = 1 << 16, MAX_FORMS = 256 }; // forms: a metric's scopes, or statistics

static bool is_inclusive(const struct stored_file *meta, uint64_t scope_at)
{
    const struct stored_scope *scope = STORED_ARRAY(meta, stored_scope, scope_at, 1);
    return scope && scope->type == DB_SCOPE_EXECUTION;
}

static bool read_metric(struct database_storage *storage,
                        const struct stored_metrics_header *header,
                        const struct stored_metric_entry *record, struct db_metric *metric)
{
    const struct stored_file *meta = &storage->meta;
    struct stored_table instances = {record->instances_at, record->instance_count,
                                     header->instance_size, NULL};
    struct stored_table summaries = {record->summaries_at, record->summary_count,
                                     header->summary_size, NULL};
    metric->name = storage_name(storage, record->name_at);
    if (!metric->name || instances.count > MAX_FORMS || summaries.count > MAX_FORMS ||
        !stored_table_find(meta, &instances, sizeof(struct stored_instance)) ||
        !stored_table_find(meta, &summaries, sizeof(struct stored_summary)))
        return false;

    metric->thread_id = metric->summary_id = -1;
    for (uint32_t i = 0; i < instances.count; i++) {
        const struct stored_instance *instance = stored_table_record(&instances, i);
        if (is_inclusive(meta, instance->scope_at))
            metric->thread_id = instance->metric_id;
    }
    for (uint32_t i = 0; i < summaries.count; i++) {
        const struct stored_summary *summary = stored_table_record(&summaries, i);
        if (is_inclusive(meta, summary->scope_at) && summary->combine == DB_COMBINE_SUM &&
            g_strcmp0(storage_name(storage, summary->formula_at), "$$") == 0)
            metric->summary_id = summary->metric_id;
    }
    return true;
}

bool read_metrics(struct database *db, struct error *err)
{
    struct database_storage *storage = db->storage;
    const struct stored_metrics_header *header =
        STORED_HEADER(&storage->meta, stored_metrics_header, DB_META_METRICS);
    if (!header || header->metric_count > MAX_STORED_METRICS)
        return stored_file_damaged(&storage->meta, "metrics", err);
    struct stored_table table = {header->metrics_at, header->metric_count, header->metric_size,
                                 NULL};
    if (!stored_table_find(&storage->meta, &table, sizeof(struct stored_metric_entry)))
        return stored_file_damaged(&storage->meta, "metrics", err);

    struct db_metric *metrics = storage_allocate(storage, table.count, sizeof *metrics);
    db->metrics = metrics;
    for (uint32_t i = 0; i < table.count; i++) {
        struct db_metric *metric = &metrics[db->metric_count];
        if (!read_metric(storage, header, stored_table_record(&table, i), metric))
            return stored_file_damaged(&storage->meta, "metrics", err);
        if (metric->thread_id >= 0) // One that cannot be summed up a call path has no view.
            metric->index = db->metric_count++;
    }
    return true;
}

void describe_metrics(struct database *db)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; db->run && i < db->run->metric_count; i++)
        g_hash_table_insert(by_name, (char *)db->run->metrics[i].name, &db->run->metrics[i].facts);
    for (uint32_t i = 0; i < db->metric_count; i++) {
        struct db_metric *metric = (struct db_metric *)&db->metrics[i];
        const struct metric_facts *stated = g_hash_table_lookup(by_name, metric->name);
        if (stated)
            metric->facts = *stated;
        metric_guess(metric->name, &metric->facts);
        metric->unit = metric->facts.unit;
        metric->role = metric->facts.role;
        metric->by_variable = metric->facts.by_variable;
    }
}
