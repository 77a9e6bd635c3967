// Signal-safe.
#include "libcommon/recording/recording.h"

#include "libcommon/primitives/arena.h"
#include "libcommon/primitives/masked_lock.h"
#include "libcommon/recording/storage/storage.h"

#include "libcommon/primitives/signal_safe.h"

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

static struct metric metrics[MEASUREMENT_METRIC_MAX];
static uint32_t metric_count;

static struct known_module *_Atomic newest_module;
static struct masked_lock module_lock;
static struct arena module_arena;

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
    module->stored = (struct stored_module){newest ? newest->stored.number + 1 : 1, *identity};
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

void recording_set_names(const struct recording_names *names)
{
#define TEXT_OR_EMPTY(name) names->name ?: "",
    storage_add_record(CHUNK_NAMES, 0, NULL, 0,
                       (const char *[]){PROCESS_TEXTS(TEXT_OR_EMPTY) NULL});
}

void recording_begin(const struct recording_names *names)
{
    module_lock = (struct masked_lock){0};
    module_arena = (struct arena){0}; // Another thread may have been using it at a fork.
    recording_set_names(names);
    for (uint32_t i = 0; i < metric_count; i++)
        store_metric(&metrics[i]);
    for (const struct known_module *module = newest_module; module; module = module->older)
        store_module(module);
}
