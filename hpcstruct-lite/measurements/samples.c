#include "hpcstruct-lite/measurements/samples.h"

#include "hpcstruct-lite/common/tasks.h"
#include "libcommon/base/containers/key_table.h"
#include "libcommon/binary/binary.h"
#include "libcommon/formats/structure/kernel_symbols.h"
#include "libcommon/messages/progress.h"

#include <inttypes.h>

struct collection {
    GMutex lock;
    GHashTable *by_build;
    GPtrArray *modules;
    const GPtrArray *files;
    size_t files_read;
    struct error *err;
};

static void sampled_module_free(void *pointer)
{
    struct sampled_module *sampled = pointer;
    g_free((char *)sampled->module.path);
    g_free((char *)sampled->module.kept_path);
    g_free(sampled->measurement_file);
    g_hash_table_unref(sampled->elf_addrs);
    g_hash_table_unref(sampled->sampled);
    g_hash_table_unref(sampled->callers);
    g_free(sampled);
}

char *samples_build_key(const struct measured_module *module)
{
    const struct module_identity *identity = &module->identity;
    if (identity->build_id_size)
        return build_id_text(identity);
    return g_strdup_printf("%" PRIu64 " %" PRId64 " %s", identity->size, identity->modified_ns,
                           module->path);
}

static struct sampled_module *find_module(struct collection *all, const char *file,
                                          const struct measured_module *module)
{
    g_autofree char *key = samples_build_key(module);
    struct sampled_module *sampled = g_hash_table_lookup(all->by_build, key);
    if (!sampled) {
        sampled = g_new0(struct sampled_module, 1);
        sampled->elf_addrs = g_hash_table_new(NULL, NULL);
        sampled->sampled = g_hash_table_new(NULL, NULL);
        sampled->callers = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(all->by_build, g_steal_pointer(&key), sampled);
        g_ptr_array_add(all->modules, sampled);
    }
    // The first file by name speaks for the module, whichever thread gets here first.
    if (!sampled->measurement_file || strcmp(file, sampled->measurement_file) < 0) {
        g_free((char *)sampled->module.path);
        g_free((char *)sampled->module.kept_path);
        g_free(sampled->measurement_file);
        sampled->module = (struct measured_module){
            g_strdup(module->path), g_strdup(module->kept_path), .identity = module->identity};
        sampled->measurement_file = g_strdup(file);
    }
    return sampled;
}

static bool is_code(const struct measured_profile *profile, const struct measured_node *node)
{
    const struct measured_node *parent = &profile->nodes[node->parent];
    bool is_variable =
        parent->module == MODULE_PLACEHOLDER && parent->elf_addr == PLACEHOLDER_STATIC;
    return node->module != MODULE_PLACEHOLDER && !is_variable && node->elf_addr != UINT64_MAX;
}

// A key's group is the module, its value the address, and its parent one of these.
enum sighting { SEEN_AT_ALL, SEEN_LAST, SEEN_CALLING };

static void gather_addresses(const struct measurement *measurement, struct key_table *seen)
{
    for (size_t i = 0; i < measurement->profile_count; i++) {
        const struct measured_profile *profile = &measurement->profiles[i];
        g_autofree bool *has_callee = g_new0(bool, profile->node_count);
        for (size_t j = 0; j < profile->node_count; j++)
            has_callee[profile->nodes[j].parent] = true;
        for (size_t j = 0; j < profile->node_count; j++) {
            const struct measured_node *node = &profile->nodes[j];
            const struct measured_node *parent = &profile->nodes[node->parent];
            if (!is_code(profile, node))
                continue;
            key_table_add(seen, (struct key){has_callee[j] ? SEEN_AT_ALL : SEEN_LAST, node->module,
                                             node->elf_addr});
            // A loop that calls exp, say, may have no sample in its own few instructions.
            if (!has_callee[j] && is_code(profile, parent))
                key_table_add(seen, (struct key){SEEN_LAST, parent->module, parent->elf_addr});
            if (measurement->from_hpctoolkit && is_code(profile, parent))
                key_table_add(seen, (struct key){SEEN_CALLING, parent->module, parent->elf_addr});
        }
    }
}

static void add_file(size_t index, void *context)
{
    struct collection *all = context;
    const char *file = all->files->pdata[index];
    struct error cause;
    OWNED(measurement) measurement = measurement_open(file, &cause);
    AUTO(key_table_clear) struct key_table seen = {0};
    if (measurement)
        gather_addresses(measurement, &seen);
    progress_advance(1);
    HOLD(&all->lock);
    if (!measurement) {
        *all->err = cause;
        return;
    }
    all->files_read++;
    g_autofree struct sampled_module **found =
        g_new0(struct sampled_module *, measurement->module_count);
    for (uint32_t i = 0; i < seen.count; i++) {
        struct key key = seen.keys[i];
        const struct measured_module *module = &measurement->modules[key.group];
        if (!found[key.group] && !module_is_kernel(module) && !module->function.name)
            found[key.group] = find_module(all, file, module);
        struct sampled_module *sampled = found[key.group];
        if (sampled)
            g_hash_table_add(key.parent == SEEN_CALLING ? sampled->callers : sampled->elf_addrs,
                             GSIZE_TO_POINTER(key.value));
        if (sampled && key.parent == SEEN_LAST)
            g_hash_table_add(sampled->sampled, GSIZE_TO_POINTER(key.value));
    }
}

static int compare_modules(const void *a, const void *b)
{
    const struct sampled_module *left = *(void *const *)a, *right = *(void *const *)b;
    int order = strcmp(left->module.path, right->module.path);
    return order ? order
                 : memcmp(&left->module.identity, &right->module.identity,
                          sizeof left->module.identity);
}

GPtrArray *samples_collect(const GPtrArray *files, struct error *err)
{
    g_autoptr(GHashTable) by_build = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(sampled_module_free);
    struct collection all = {.by_build = by_build, .modules = modules, .files = files, .err = err};
    g_mutex_init(&all.lock);
    tasks_run(files->len, add_file, &all);
    g_mutex_clear(&all.lock);
    g_ptr_array_sort(modules, compare_modules);
    return all.files_read ? g_steal_pointer(&modules) : NULL;
}
