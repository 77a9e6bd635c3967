// Signal-safe.
#include "libcommon/recording/recording.h"

#include "libcommon/primitives/arena.h"
#include "libcommon/primitives/masked_lock.h"
#include "libcommon/primitives/pair_table.h"
#include "libcommon/recording/storage/storage.h"

#include "libcommon/primitives/signal_safe.h"

// Half of the numbers are left for modules. A longer string is cut.
enum { FUNCTION_NUMBER_MAX = MEASUREMENT_MODULE_MAX / 2, FUNCTION_STRING_MAX = 16 * 1024 };
enum { FUNCTION_STRING_COUNT = 3 };

struct metric {
    const char *name, *description;
    struct stored_metric facts, *stored;
};

struct known_module {
    struct known_module *older;
    struct stored_module stored;
    const char *kept_name;
    char path[];
};

struct known_function {
    struct known_function *older;
    struct pair_slot entry; // by two hashes of all the rest
    struct stored_logical_function stored;
    const char *strings[FUNCTION_STRING_COUNT + 1];
    char text[];
};

static struct metric metrics[MEASUREMENT_METRIC_MAX];
static uint32_t metric_count;

static struct known_module *_Atomic newest_module;
static struct known_function *_Atomic newest_function;
static struct masked_lock module_lock; // for those and the next three
static uint32_t last_module_number;
static struct pair_table functions;
static struct arena module_arena;

static uint32_t profile_count;
static struct plain_lock profile_lock; // The file holds profiles in the order of their numbers.

static void store_metric(struct metric *metric)
{
    metric->stored = storage_add_record(CHUNK_METRIC, 0, &metric->facts, sizeof metric->facts,
                                        (const char *[]){metric->name, metric->description, NULL});
}

uint32_t recording_add_metric(const char *name, const char *description, struct metric_facts facts)
{
    metrics[metric_count] = (struct metric){.name = name,
                                            .description = description,
                                            .facts = {.sampling = facts.sampling,
                                                      .rate = facts.rate,
                                                      .unit = facts.unit,
                                                      .role = facts.role ?: METRIC_OTHER,
                                                      .by_variable = facts.by_variable,
                                                      .is_optional = facts.is_optional}};
    store_metric(&metrics[metric_count]);
    return metric_count++;
}

uint32_t recording_metric_count(void)
{
    return metric_count;
}

bool recording_is_exact(uint32_t metric)
{
    return metrics[metric].facts.sampling == SAMPLING_EXACT;
}

void recording_mark_multiplexed(uint32_t metric)
{
    if (metrics[metric].stored)
        metrics[metric].stored->multiplexed = true;
}

static void store_module(const struct known_module *module)
{
    storage_add_record(CHUNK_MODULE, 0, &module->stored, sizeof module->stored,
                       (const char *[]){module->path, module->kept_name, NULL});
}

static struct known_module *
find_or_add_module(const char *path, const struct module_identity *identity, const char *kept_name)
{
    struct known_module *module, *newest = newest_module;
    for (module = newest; module; module = module->older)
        if (module_identity_equal(&module->stored.identity, identity) &&
            strcmp(module->path, path) == 0)
            return module;

    module = arena_allocate(&module_arena, sizeof *module + strlen(path) + strlen(kept_name) + 2);
    if (!module)
        return NULL;
    module->older = newest;
    module->stored = (struct stored_module){++last_module_number, *identity};
    module->kept_name = strcpy(stpcpy(module->path, path) + 1, kept_name);
    newest_module = module;
    store_module(module);
    return module;
}

uint32_t recording_add_module(const char *path, const struct module_identity *identity,
                              const char *kept_name)
{
    masked_lock_take(&module_lock);
    struct known_module *module = find_or_add_module(path, identity, kept_name ? kept_name : "");
    masked_lock_release(&module_lock);
    return module ? module->stored.number : 0;
}

static void store_function(const struct known_function *function)
{
    pair_table_add(&functions, function->entry, &module_arena);
    storage_add_record(CHUNK_FUNCTION, 0, &function->stored, sizeof function->stored,
                       function->strings);
}

static struct known_function *add_function(struct known_function wanted)
{
    size_t lengths[FUNCTION_STRING_COUNT], size = sizeof wanted;
    for (int i = 0; i < FUNCTION_STRING_COUNT; i++)
        size += (lengths[i] = strnlen(wanted.strings[i], FUNCTION_STRING_MAX)) + 1;
    struct known_function *function =
        last_module_number < FUNCTION_NUMBER_MAX ? arena_allocate(&module_arena, size) : NULL;
    if (!function)
        return NULL;
    *function = wanted;
    char *next = function->text;
    for (int i = 0; i < FUNCTION_STRING_COUNT; next += lengths[i++] + 1)
        function->strings[i] = memcpy(next, wanted.strings[i], lengths[i]);
    function->older = newest_function;
    function->entry.value = function;
    function->stored.number = ++last_module_number;
    newest_function = function;
    store_function(function);
    return function;
}

uint32_t recording_add_function(const struct logical_function *function)
{
    struct known_function wanted = {
        .entry = {hash_mix(function->line, function->is_mangled), function->modified_ns, NULL},
        .stored = {0, function->modified_ns, function->line, function->is_mangled},
        .strings = {function->name ?: "", function->module ?: "", function->file ?: ""}};
    for (int i = 0; i < FUNCTION_STRING_COUNT; i++) {
        wanted.entry.first = hash_string(hash_mix(wanted.entry.first, i), wanted.strings[i]);
        wanted.entry.second = hash_string(hash_mix(~wanted.entry.second, i), wanted.strings[i]);
    }
    masked_lock_take(&module_lock);
    const struct known_function *known =
        pair_table_find(&functions, wanted.entry.first, wanted.entry.second)
            ?: add_function(wanted);
    masked_lock_release(&module_lock);
    return known ? known->stored.number : 0;
}

struct known_function *recording_reserve_function(const char *module)
{
    masked_lock_take(&module_lock);
    struct known_function *function = add_function((struct known_function){
        .entry = {.first = last_module_number}, .strings = {"", module, ""}});
    masked_lock_release(&module_lock);
    return function;
}

uint32_t recording_function_number(const struct known_function *function)
{
    return function->stored.number;
}

void recording_name_function(struct known_function *function, const char *name, bool is_mangled)
{
    function->strings[0] = name;
    function->stored.is_mangled = is_mangled;
    storage_add_record(CHUNK_FUNCTION, 0, &function->stored, sizeof function->stored,
                       function->strings);
}

struct stored_profile *recording_add_profile(uint32_t *number)
{
    struct stored_profile *stored = NULL;
    plain_lock_take(&profile_lock);
    *number = profile_count;
    if (profile_count < MEASUREMENT_PROFILE_MAX)
        stored = storage_add(CHUNK_PROFILE, profile_count++,
                             sizeof *stored + metric_count * sizeof *stored->samples);
    plain_lock_release(&profile_lock);
    return stored;
}

void recording_set_names(const struct recording_names *names)
{
#define TEXT_OR_EMPTY(name) names->name ?: "",
    storage_add_record(CHUNK_NAMES, 0, NULL, 0,
                       (const char *[]){PROCESS_TEXTS(TEXT_OR_EMPTY) NULL});
}

void recording_begin(const struct recording_names *names)
{
    module_lock = (struct masked_lock){0};
    module_arena = (struct arena){0}; // Another thread may have been using these at a fork.
    functions = (struct pair_table){0};
    profile_lock = (struct plain_lock){0};
    profile_count = 0;
    recording_set_names(names);
    for (uint32_t i = 0; i < metric_count; i++)
        store_metric(&metrics[i]);
    for (const struct known_module *module = newest_module; module; module = module->older)
        store_module(module);
    for (const struct known_function *function = newest_function; function;
         function = function->older)
        store_function(function);
}
