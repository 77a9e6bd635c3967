#include "libcommon/analysis/findings/common/gpu_work.h"

#include "libcommon/base/containers/key_table.h"
#include "libcommon/formats/database/keyed_values.h"
#include "libcommon/formats/database/labels.h"
#include "libcommon/formats/database/values.h"
#include "libcommon/recording/layout/gpu_metrics.h"

static void clear_use(void *use)
{
    g_free(((struct device_use *)use)->name);
}

static bool share_device(const struct db_profile *a, const struct db_profile *b)
{
    return a->process == b->process && a->facts->device == b->facts->device;
}

GArray *device_uses_of(const struct summary *summary, struct error *err)
{
    const struct database *db = summary->db;
    g_autoptr(GArray) uses = g_array_new(false, false, sizeof(struct device_use));
    g_array_set_clear_func(uses, clear_use);
    if (!db->run || !summary->threads->stream_count || summary->query->windowed)
        return g_steal_pointer(&uses);
    OWNED(keyed_values) keyed = keyed_values_open(db, err);
    if (!keyed)
        return NULL;
    struct device_use *use = NULL;
    for (const struct keyed_value *at = keyed->values; at < keyed->values + keyed->count; at++) {
        if (at->kind != KEY_DEVICE || !summary->query->selected[at->profile])
            continue;
        if (!use || !share_device(&db->profiles[use->profile], &db->profiles[at->profile])) {
            char *name = g_utf8_make_valid(at->is_named ? keyed->names[at->key] : "unnamed", -1);
            g_array_append_val(uses, ((struct device_use){at->profile, .name = name}));
            use = &g_array_index(uses, struct device_use, uses->len - 1);
        }
        use->busy_seconds += (double)at->amounts.time_ns / 1e9;
        use->operations += (double)at->amounts.count;
    }
    return g_steal_pointer(&uses);
}

// Adds a metric's inclusive costs, if the database has it.
static bool add_costs(const struct summary *summary, const struct db_metric *metric,
                      double *by_context, struct error *err)
{
    AUTO(variant_clear) struct variant variant = {0};
    if (!metric)
        return true;
    if (!variant_compute(&variant, summary->query, metric, NULL, SHOW_LIBRARIES, err))
        return false;
    for (uint32_t c = 0; c < summary->db->context_count; c++)
        by_context[c] += variant.costs->columns[0].inclusive[c];
    return true;
}

struct group {
    uint32_t context; // the costliest of its members
    double seconds, count, bytes, most_seconds;
};

struct grouping {
    struct variant time;
    double *counts, *bytes; // by context
    struct key_table keys;
    GArray *groups;
};

static void grouping_clear(struct grouping *grouping)
{
    variant_clear(&grouping->time);
    g_free(grouping->counts);
    g_free(grouping->bytes);
    key_table_clear(&grouping->keys);
    g_clear_pointer(&grouping->groups, g_array_unref);
}

static bool grouping_start(struct grouping *grouping, const struct summary *summary,
                           const struct db_metric *time, const char *count, struct error *err)
{
    grouping->counts = g_new0(double, summary->db->context_count);
    grouping->bytes = g_new0(double, summary->db->context_count);
    grouping->groups = g_array_new(false, true, sizeof(struct group));
    return variant_compute(&grouping->time, summary->query, time, NULL, HIDE_LIBRARIES, err) &&
           add_costs(summary, metric_named(summary->db, count), grouping->counts, err);
}

static void grouping_add(struct grouping *grouping, struct key key, uint32_t context)
{
    double seconds = grouping->time.costs->columns[0].inclusive[context];
    if (seconds == 0)
        return;
    uint32_t number = key_table_add(&grouping->keys, key);
    g_array_set_size(grouping->groups, grouping->keys.count);
    struct group *group = &g_array_index(grouping->groups, struct group, number);
    group->seconds += seconds;
    group->count += grouping->counts[context];
    group->bytes += grouping->bytes[context];
    if (seconds > group->most_seconds) {
        group->most_seconds = seconds;
        group->context = context;
    }
}

static int by_seconds(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

typedef json_t *group_entry_fn(const struct costs *costs, const struct group *group);

static json_t *grouping_list(const struct grouping *grouping, group_entry_fn *entry_of)
{
    g_array_sort(grouping->groups, by_seconds);
    json_t *list = json_array();
    for (unsigned i = 0; i < MIN(grouping->groups->len, SUMMARY_LIST_LENGTH); i++) {
        const struct group *group = &g_array_index(grouping->groups, struct group, i);
        json_t *entry = entry_of(grouping->time.costs, group);
        json_object_set_new(entry, "count", json_form_number(group->count));
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *kernel_entry(const struct costs *costs, const struct group *group)
{
    json_t *entry =
        summary_entry(costs, costs->contexts[group->context].function, NULL, 0, group->seconds);
    g_autoptr(GString) detail = g_string_new(NULL);
    list_append_count(detail, group->count, "launch", "launches");
    if (group->count > 1)
        g_string_append_printf(detail, " of %s", seconds_text(group->seconds / group->count).text);
    json_object_set_new(entry, "detail", json_string(detail->str));
    return entry;
}

json_t *gpu_kernels_list(const struct summary *summary, struct error *err)
{
    const struct database *db = summary->db;
    const struct db_metric *time = metric_named(db, GPU_KERNEL_TIME_METRIC);
    if (!time || summary->query->windowed)
        return json_array();
    AUTO(grouping_clear) struct grouping grouping = {0};
    if (!grouping_start(&grouping, summary, time, GPU_KERNEL_COUNT_METRIC, err))
        return NULL;
    for (uint32_t c = 1; c < db->context_count; c++) {
        const struct db_context *context = &db->contexts[c];
        if (context->kind == CONTEXT_CALL &&
            g_str_equal(db->contexts[context->parent].function->name, LABEL_GPU_KERNEL))
            grouping_add(&grouping, (struct key){.value = context->function->index}, c);
    }
    return grouping_list(&grouping, kernel_entry);
}

// The user's line that a label lies below, above any of NVTX's ranges.
static uint32_t issuer_of(const struct costs *costs, uint32_t label)
{
    uint32_t c = costs->above[label];
    for (const struct db_module *module; (module = costs->contexts[c].function->module) &&
                                         g_str_equal(module->path, GPU_RANGE_MODULE);)
        c = costs->above[c];
    return c;
}

static json_t *copy_entry(const struct costs *costs, const struct group *group)
{
    const char *label = costs->contexts[group->context].function->name;
    const char *direction = g_str_equal(label, LABEL_GPU_COPY_IN)    ? "to the device"
                            : g_str_equal(label, LABEL_GPU_COPY_OUT) ? "to the host"
                                                                     : NULL;
    uint32_t site = issuer_of(costs, group->context);
    const struct db_context *line = &costs->contexts[site];
    json_t *entry = summary_entry(costs, line->function, line->file, line->line, group->seconds);
    g_autoptr(GString) copies = g_string_new(NULL);
    list_append_count(copies, group->count, "copy", "copies");
    json_object_set_new(entry, "detail",
                        json_sprintf("%s%s%s in %s", quantity_brief(UNIT_BYTES, group->bytes).text,
                                     direction ? " " : "", direction ?: "", copies->str));
    json_object_set_new(entry, "bytes", json_form_number(group->bytes));
    json_object_set_new(entry, "direction", json_form_text(direction));
    json_object_set_new(entry, "context", json_integer(site));
    return entry;
}

json_t *gpu_copies_list(const struct summary *summary, struct error *err)
{
    const struct database *db = summary->db;
    const struct db_metric *time = metric_named(db, GPU_COPY_TIME_METRIC);
    if (!time || summary->query->windowed)
        return json_array();
    AUTO(grouping_clear) struct grouping grouping = {0};
    if (!grouping_start(&grouping, summary, time, GPU_COPY_COUNT_METRIC, err))
        return NULL;
    for (const struct db_metric *metric = db->metrics; metric < db->metrics + db->metric_count;
         metric++)
        if (metric->unit == UNIT_BYTES && g_str_has_prefix(metric->name, GPU_COPY_BYTES_PREFIX) &&
            !add_costs(summary, metric, grouping.bytes, err))
            return NULL;
    for (uint32_t c = 1; c < db->context_count; c++) {
        const struct db_function *label = db->contexts[c].function;
        if (!context_is_frame(&db->contexts[c]) || label->module ||
            !g_str_has_prefix(label->name, LABEL_GPU_COPY_PREFIX))
            continue;
        const struct db_context *line = &db->contexts[issuer_of(grouping.time.costs, c)];
        uint64_t place = (uint64_t)line->function->index << 32 | line->line;
        grouping_add(&grouping, (struct key){.group = label->index, .value = place}, c);
    }
    return grouping_list(&grouping, copy_entry);
}

struct chosen_sum {
    const bool *selected;
    double sum;
};

static void add_if_chosen(uint32_t profile, double value, void *closure)
{
    struct chosen_sum *chosen = closure;
    chosen->sum += chosen->selected[profile] ? value : 0;
}

double gpu_total(const struct summary *summary, const char *name)
{
    const struct db_metric *metric = metric_named(summary->db, name);
    struct chosen_sum chosen = {summary->query->selected, 0};
    struct error unused; // The lists meet it first.
    if (metric)
        values_visit_context(summary->db, metric, ROOT_CONTEXT, add_if_chosen, &chosen, &unused);
    return chosen.sum;
}
