#include "hpcstruct-lite/measurements/directory.h"

#include "hpcstruct-lite/binary/analysis.h"
#include "hpcstruct-lite/binary/structure_file.h"
#include "hpcstruct-lite/common/tasks.h"
#include "hpcstruct-lite/measurements/samples.h"
#include "hpcstruct-lite/measurements/stand_in.h"
#include "libcommon/base/cli/replacement.h"
#include "libcommon/binary/address_search.h"
#include "libcommon/formats/structure/catalog.h"
#include "libcommon/formats/structure/loop_facts.h"
#include "libcommon/formats/structure/module_binary.h"
#include "libcommon/formats/structure/reader.h"
#include "libcommon/messages/message.h"
#include "libcommon/messages/progress.h"

#include <errno.h>

// A module that needs a new structure file.
struct job {
    const struct sampled_module *sampled;
    struct binary *binary; // NULL if it turns out to need none, or cannot have one
    GArray *elf_addrs;     // NULL for all of it
    GArray *last_addrs;    // of call paths
    bool has_structure;    // it lacks only the facts of some loops
    uint64_t delay;
    char *output;
    struct error *failure;
};

struct update {
    const struct directory_options *options;
    struct structure_catalog *catalog;
    GArray *jobs;
};

static void job_clear(void *pointer)
{
    struct job *job = pointer;
    binary_close(job->binary);
    g_clear_pointer(&job->elf_addrs, g_array_unref);
    g_clear_pointer(&job->last_addrs, g_array_unref);
    g_free(job->output);
    g_free(job->failure);
}

static GArray *sorted_addresses(GHashTable *set)
{
    guint count;
    g_autofree void **keys = g_hash_table_get_keys_as_array(set, &count);
    GArray *elf_addrs = g_array_sized_new(FALSE, FALSE, sizeof(uint64_t), count);
    g_array_append_vals(elf_addrs, keys, count);
    g_array_sort(elf_addrs, address_compare);
    return elf_addrs;
}

// The new file replaces the old, so it must hold all the functions that the old one has.
static void keep_functions(struct job *job, const struct structure *old)
{
    g_clear_pointer(&job->elf_addrs, g_array_unref);
    if (!old->header.sampled_only)
        return;
    for (guint i = 0; i < old->scopes->len; i++)
        if (structure_scope(old, i)->kind == SCOPE_FUNCTION)
            g_hash_table_add(job->sampled->elf_addrs,
                             GSIZE_TO_POINTER(structure_scope(old, i)->elf_addr));
    job->elf_addrs = sorted_addresses(job->sampled->elf_addrs);
}

static struct binary *open_binary(const struct sampled_module *sampled,
                                  const struct measured_module *sought, const struct structure *old,
                                  const struct directory_options *options, struct error *err)
{
    bool stands_in;
    OWNED(binary) binary = module_binary_open(sought, sampled->measurement_file, &stands_in, err);
    if (!binary || !stands_in)
        return g_steal_pointer(&binary);
    if (!stand_in_fits(binary, sampled) ||
        (old && !module_identity_equal(&old->header.identity, &binary->identity))) {
        error_set(err, "%s is not the build that was measured", sought->path);
        return NULL;
    }
    if (!options->quiet)
        message_warn(STAND_IN_WARNING, sought->path);
    return g_steal_pointer(&binary);
}

static bool lacks_loop_facts(const struct structure_catalog *catalog, const struct job *job,
                             const struct structure *structure)
{
    if (!module_has_identity(&job->sampled->module.identity))
        return false;
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)loop_file_close);
    structure_catalog_load_loops(catalog, &job->sampled->module, files);
    return !loop_facts_cover(files, structure, job->last_addrs);
}

static void examine(size_t index, void *context)
{
    const struct update *update = context;
    struct job *job = &g_array_index(update->jobs, struct job, index);
    job->elf_addrs = sorted_addresses(job->sampled->elf_addrs);
    const uint64_t *elf_addrs = (const uint64_t *)job->elf_addrs->data;
    size_t count = job->elf_addrs->len;
    OWNED(structure)
    old = structure_catalog_load(update->catalog, &job->sampled->module, elf_addrs, count, NULL);
    struct measured_module sought = job->sampled->module;
    g_autofree char *moved = replacement_apply(update->options->replacements, sought.path);
    sought.path = moved ?: sought.path;
    job->last_addrs = sorted_addresses(job->sampled->sampled);
    job->has_structure = old && structure_covers(old, elf_addrs, count) &&
                         !module_binary_has_gained_debug(&sought, old, NULL);
    struct error err;
    if (job->has_structure) {
        bool stands_in;
        if (lacks_loop_facts(update->catalog, job, old))
            job->binary =
                module_binary_open(&sought, job->sampled->measurement_file, &stands_in, &err);
        return;
    }
    job->binary = open_binary(job->sampled, &sought, old, update->options, &err);
    if (job->binary)
        job->delay = analysis_delay(job->binary);
    if (job->binary && old)
        keep_functions(job, old);
    if (!job->binary && !update->options->quiet)
        message_warn("%s; its code will have addresses in place of names", err.text);
}

// Whether `path` is free, or holds what the job's file is meant to replace.
static bool may_write(const char *path, const struct job *job)
{
    struct error ignored;
    struct structure_header header;
    if (!structure_read_header(path, &header, &ignored))
        return true;
    bool matches = structure_header_matches(&header, &job->sampled->module);
    g_free(header.path);
    return matches;
}

// A file is named after its binary. Other builds and namesakes get a mark of their own.
static char *choose_output(const char *folder, const struct job *job, GHashTable *taken)
{
    const char *path = job->sampled->module.path;
    char *output = g_strdup_printf("%s/%.200s" STRUCTURE_SUFFIX, folder, basename(path));
    if (!g_hash_table_contains(taken, output) && may_write(output, job)) {
        g_hash_table_add(taken, output);
        return output;
    }
    g_free(output);
    g_autofree char *key = samples_build_key(&job->sampled->module);
    g_autofree char *mark = g_compute_checksum_for_string(G_CHECKSUM_SHA1, key, -1);
    return g_strdup_printf("%s/%.200s-%.16s" STRUCTURE_SUFFIX, folder, basename(path), mark);
}

static void write_file(size_t index, void *context)
{
    const struct update *update = context;
    struct job *job = &g_array_index(update->jobs, struct job, index);
    struct structure_order order = {
        job->binary, job->sampled->module.path,      job->elf_addrs,  update->options->cache,
        job->output, job->sampled->measurement_file, job->last_addrs, job->has_structure};
    struct error err;
    if (!structure_file_make(&order, &err)) {
        job->failure = g_new(struct error, 1);
        *job->failure = err;
    }
    g_clear_pointer(&job->binary, binary_close);
}

static int compare_slowest_first(const void *a, const void *b)
{
    uint64_t left = ((const struct job *)a)->delay, right = ((const struct job *)b)->delay;
    return (left < right) - (left > right);
}

static bool write_files(struct update *update, const char *folder, struct error *err)
{
    GArray *jobs = update->jobs;
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < jobs->len; i++) {
        struct job *job = &g_array_index(jobs, struct job, i);
        job->output = choose_output(folder, job, taken);
    }
    g_array_sort(jobs, compare_slowest_first);
    progress_begin("analysing", (uint64_t)jobs->len * ANALYSIS_PROGRESS);
    tasks_run(jobs->len, write_file, update);
    for (guint i = 0; i < jobs->len; i++)
        if (g_array_index(jobs, struct job, i).failure)
            return error_set(err, "%s", g_array_index(jobs, struct job, i).failure->text);
    return true;
}

static GPtrArray *read_samples(const char *operand, struct error *err)
{
    g_autoptr(GPtrArray) files = measurement_list_files(operand, err);
    if (files && files->len == 0)
        error_set(err, "%s holds no measurements; name a directory that hpcrun made, or a binary",
                  operand);
    if (!files || files->len == 0)
        return NULL;
    progress_begin("finding the sampled code", files->len);
    return samples_collect(files, err);
}

static GArray *find_jobs(struct update *update, const GPtrArray *modules)
{
    GArray *jobs = update->jobs = g_array_new(FALSE, TRUE, sizeof(struct job));
    g_array_set_clear_func(jobs, job_clear);
    g_array_set_size(jobs, modules->len);
    for (guint i = 0; i < jobs->len; i++)
        g_array_index(jobs, struct job, i).sampled = modules->pdata[i];
    tasks_run(jobs->len, examine, update);
    for (guint i = jobs->len; i--;)
        if (!g_array_index(jobs, struct job, i).binary)
            g_array_remove_index(jobs, i);
    return jobs;
}

bool directory_update(const char *operand, const struct directory_options *options,
                      struct error *err)
{
    g_autoptr(GPtrArray) modules = read_samples(operand, err);
    if (!modules)
        return false;
    g_autofree char *directory =
        g_file_test(operand, G_FILE_TEST_IS_DIR) ? g_strdup(operand) : g_path_get_dirname(operand);
    g_autofree char *own_folder = g_build_filename(directory, STRUCTURE_FOLDER, NULL);
    const char *folder = options->folder ? options->folder : own_folder;
    OWNED(structure_catalog) catalog = structure_catalog_new();
    structure_catalog_add_folder(catalog, own_folder);
    if (options->folder)
        structure_catalog_add_folder(catalog, options->folder);

    struct update update = {.options = options, .catalog = catalog};
    progress_begin("finding binaries", 0);
    g_autoptr(GArray) jobs = find_jobs(&update, modules);
    if (jobs->len == 0)
        return true;
    if (g_mkdir_with_parents(folder, 0777) == 0 && access(folder, W_OK) == 0)
        return write_files(&update, folder, err);
    if (options->folder || (errno != EACCES && errno != EROFS && errno != EPERM))
        return error_from_errno(err, "cannot write to %s", folder);
    message_note("%s is not writable; hpcmerge will keep the structure in a temporary folder",
                 directory);
    return true;
}
