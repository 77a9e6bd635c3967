#include "hpcmerge/survey/survey.h"

#include "libcommon/formats/structure/module_binary.h"

static guint hash_module(const void *key)
{
    const struct surveyed_module *entry = key;
    const struct logical_function *function = &entry->module.function;
    return function->name
               ? g_str_hash(function->name) * 31 + g_str_hash(function->file) + function->line
               : g_str_hash(entry->module.path);
}

static bool is_same_function(const struct logical_function *a, const struct logical_function *b)
{
    return g_strcmp0(a->name, b->name) == 0 && g_str_equal(a->module, b->module) &&
           g_str_equal(a->file, b->file) && a->line == b->line &&
           a->modified_ns == b->modified_ns && a->is_mangled == b->is_mangled;
}

static gboolean is_same_module(const void *left, const void *right)
{
    const struct surveyed_module *a = left, *b = right;
    if (a->module.function.name || b->module.function.name)
        return is_same_function(&a->module.function, &b->module.function);
    return strcmp(a->module.path, b->module.path) == 0 &&
           module_identity_equal(&a->module.identity, &b->module.identity) &&
           (module_has_identity(&a->module.identity) || a->folder == b->folder);
}

struct survey *survey_new(void)
{
    struct survey *survey = g_new(struct survey, 1);
    *survey = (struct survey){
        .modules = g_array_new(FALSE, TRUE, sizeof(struct surveyed_module)),
        .metrics = g_array_new(FALSE, FALSE, sizeof(struct surveyed_metric)),
        .processes = g_array_new(FALSE, FALSE, sizeof(struct surveyed_process)),
        .profiles = g_array_new(FALSE, FALSE, sizeof(struct surveyed_profile)),
        .creations = g_array_new(FALSE, FALSE, sizeof(struct surveyed_creation)),
        .damage = g_ptr_array_new_with_free_func(g_free),
        .module_numbers = g_hash_table_new_full(hash_module, is_same_module, g_free, NULL),
        .metric_numbers = g_hash_table_new(g_str_hash, g_str_equal),
        .strings = g_string_chunk_new(1 << 16),
    };
    g_array_set_size(survey->modules, MODULE_PLACEHOLDER + 1);
    key_table_add(&survey->calls, (struct key){NO_KEY, MODULE_PLACEHOLDER, PLACEHOLDER_TOP});
    return survey;
}

void survey_free(struct survey *survey)
{
    if (!survey)
        return;
    key_table_clear(&survey->calls);
    key_table_clear(&survey->keys);
    g_array_unref(survey->modules);
    g_array_unref(survey->metrics);
    g_array_unref(survey->processes);
    g_array_unref(survey->profiles);
    g_array_unref(survey->creations);
    g_ptr_array_unref(survey->damage);
    g_hash_table_unref(survey->module_numbers);
    g_hash_table_unref(survey->metric_numbers);
    g_string_chunk_free(survey->strings);
    g_free(survey);
}

static const char *keep(struct survey *survey, const char *text)
{
    return text ? g_string_chunk_insert_const(survey->strings, text) : NULL;
}

uint32_t survey_add_module(struct survey *survey, const struct surveyed_module *module)
{
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(survey->module_numbers, module));
    if (number && survey_module(survey, number)->file <= module->file)
        return number;
    struct surveyed_module *entry = g_new(struct surveyed_module, 1);
    *entry = *module;
    entry->module.path = keep(survey, module->module.path);
    entry->module.kept_path = keep(survey, module->module.kept_path);
    entry->module.function.name = keep(survey, module->module.function.name);
    entry->module.function.module = entry->module.path;
    entry->module.function.file = keep(survey, module->module.function.file);
    if (!number) {
        number = survey->modules->len;
        g_array_set_size(survey->modules, number + 1);
    }
    *survey_module(survey, number) = *entry;
    g_hash_table_replace(survey->module_numbers, entry, GUINT_TO_POINTER(number));
    return number;
}

// The result is the same in whatever order the files come.
static void combine_metrics(struct survey *survey, struct surveyed_metric *known,
                            const struct surveyed_metric *other)
{
    struct metric_facts *facts = &known->metric.facts;
    if (facts->sampling != other->metric.facts.sampling ||
        facts->rate != other->metric.facts.rate) {
        bool has_share =
            facts->sampling == SAMPLING_SHARE || other->metric.facts.sampling == SAMPLING_SHARE;
        facts->sampling = has_share ? SAMPLING_SHARE : SAMPLING_UNKNOWN;
        facts->rate = 0;
    }
    facts->samples += other->metric.facts.samples;
    facts->multiplexed |= other->metric.facts.multiplexed;
    facts->unit = MAX(facts->unit, other->metric.facts.unit);
    facts->role = MAX(facts->role, other->metric.facts.role);
    facts->by_variable |= other->metric.facts.by_variable;
    known->metric.hidden &= other->metric.hidden;
    known->position = MIN(known->position, other->position);
    if (strcmp(other->metric.description, known->metric.description) < 0)
        known->metric.description = keep(survey, other->metric.description);
}

uint32_t survey_add_metric(struct survey *survey, const struct surveyed_metric *metric)
{
    void *number;
    if (g_hash_table_lookup_extended(survey->metric_numbers, metric->metric.name, NULL, &number)) {
        combine_metrics(survey, survey_metric(survey, GPOINTER_TO_UINT(number)), metric);
        return GPOINTER_TO_UINT(number);
    }
    struct surveyed_metric entry = *metric;
    entry.metric.name = keep(survey, metric->metric.name);
    entry.metric.description = keep(survey, metric->metric.description);
    g_hash_table_insert(survey->metric_numbers, (char *)entry.metric.name,
                        GUINT_TO_POINTER(survey->metrics->len));
    return g_array_append_val(survey->metrics, entry)->len - 1;
}

uint32_t survey_add_process(struct survey *survey, const struct surveyed_process *process)
{
    struct surveyed_process entry = *process;
#define KEEP_TEXT(name) entry.facts.name = keep(survey, entry.facts.name);
    PROCESS_TEXTS(KEEP_TEXT)
    entry.facts.stopped_by = keep(survey, entry.facts.stopped_by);
    return g_array_append_val(survey->processes, entry)->len - 1;
}

void numbering_clear(struct numbering *numbering)
{
    g_clear_pointer(&numbering->context_of_call, g_free);
    g_clear_pointer(&numbering->metric, g_free);
    g_clear_pointer(&numbering->instruction_of_call, g_free);
    g_clear_pointer(&numbering->name_of_key, g_free);
    g_clear_pointer(&numbering->profile, g_free);
}
