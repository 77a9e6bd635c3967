#include "hpcmerge/contexts/modules.h"

#include "libcommon/base/cli/replacement.h"
#include "libcommon/base/cli/sibling.h"
#include "libcommon/base/io/permissions.h"
#include "libcommon/base/io/scratch.h"
#include "libcommon/binary/address_sort.h"
#include "libcommon/binary/demangle.h"
#include "libcommon/formats/structure/catalog.h"
#include "libcommon/formats/structure/kernel_symbols.h"
#include "libcommon/formats/structure/logical_frames.h"
#include "libcommon/formats/structure/module_binary.h"
#include "libcommon/messages/message.h"
#include "libcommon/primitives/clock.h"

#include <errno.h>
#include <stdatomic.h>

enum { MODULES_PER_JOB = 2, BYTES_PER_JOB = 256 << 10 };

// Reproducible builds date their files to 1970 or 1980, which says nothing.
#define EARLIEST_BUILD_NS INT64_C(1300000000000000000) // 2011
#define LONGEST_COPY_NS (INT64_C(600) * NS_PER_SECOND) // of a project or an image

struct study {
    const struct settings *settings;
    const struct inputs *inputs;
    struct modules *modules;
    GPtrArray *catalogs; // one for each folder
};

static const char *folder_of_run(const struct survey *survey, uint32_t file)
{
    for (uint32_t i = 0; i < survey->processes->len; i++)
        if (survey_process(survey, i)->file == file)
            return survey_process(survey, i)->facts.folder;
    return "";
}

static struct modules *modules_new(const struct settings *settings, const struct survey *survey,
                                   const struct sites *sites)
{
    struct modules *modules = g_new(struct modules, 1);
    modules->count = survey->modules->len;
    modules->items = g_new0(struct known_module, modules->count);
    for (uint32_t i = MODULE_PLACEHOLDER + 1; i < modules->count; i++) {
        struct known_module *known = &modules->items[i];
        known->surveyed = survey_module(survey, i);
        known->moved = known->surveyed->module;
        known->moved.path = replacement_apply(settings->replacements, known->moved.path)
                                ?: g_strdup(known->moved.path);
        known->run_folder = folder_of_run(survey, known->surveyed->file);
        known->code_addrs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
        known->uncovered = g_array_new(FALSE, FALSE, sizeof(uint64_t));
        known->last_addrs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
        known->loop_files = g_ptr_array_new_with_free_func((GDestroyNotify)loop_file_close);
        known->structures = g_ptr_array_new_with_free_func((GDestroyNotify)structure_free);
    }
    for (uint32_t i = 0; i < sites->table.count; i++) {
        struct key site = sites->table.keys[i];
        if (site.parent == SITE_VARIABLE)
            modules->items[site.group].has_variables = true;
        else if (site.group != MODULE_PLACEHOLDER)
            g_array_append_val(modules->items[site.group].code_addrs, site.value);
        if (site.parent == SITE_CODE && site.group != MODULE_PLACEHOLDER && sites->is_last[i])
            g_array_append_val(modules->items[site.group].last_addrs, site.value);
    }
    return modules;
}

void modules_free(struct modules *modules)
{
    if (!modules)
        return;
    for (uint32_t i = MODULE_PLACEHOLDER + 1; i < modules->count; i++) {
        struct known_module *known = &modules->items[i];
        g_free((char *)known->moved.path);
        g_array_unref(known->code_addrs);
        g_array_unref(known->uncovered);
        g_array_unref(known->last_addrs);
        g_ptr_array_unref(known->loop_files);
        g_ptr_array_unref(known->structures);
        variables_free(known->variables);
        binary_close(known->binary);
        g_free(known->problem);
    }
    g_free(modules->items);
    g_free(modules);
}

static bool needs_kernel_symbols(const struct known_module *known)
{
    return known->code_addrs->len && !known->moved.function.name && module_is_kernel(&known->moved);
}

// A thread that is done spins for a while, on a CPU that hpcstruct-lite could use.
static int module_jobs(const struct study *study)
{
    uint32_t with_work = 0, kernels = 0;
    for (uint32_t i = MODULE_PLACEHOLDER + 1; i < study->modules->count; i++) {
        with_work += study->modules->items[i].code_addrs->len > 0;
        kernels += needs_kernel_symbols(&study->modules->items[i]);
    }
    uint64_t bytes = 0;
    for (guint i = 0; i < study->catalogs->len; i++)
        bytes += structure_catalog_bytes(study->catalogs->pdata[i]);
    uint64_t jobs = MIN(with_work / MODULES_PER_JOB, bytes / BYTES_PER_JOB);
    return settings_jobs_for(study->settings, jobs + (jobs ? kernels : 0));
}

static char *structure_folder(const struct study *study, uint32_t folder)
{
    return g_build_filename(study->inputs->folders->pdata[folder], STRUCTURE_FOLDER, NULL);
}

static bool open_catalogs(const struct study *study, struct error *err)
{
    const GPtrArray *files = study->settings->structure_files;
    for (uint32_t i = 0; i < study->inputs->folders->len; i++) {
        g_ptr_array_add(study->catalogs, structure_catalog_new());
        for (guint k = 0; k < files->len; k++)
            if (!structure_catalog_add_file(study->catalogs->pdata[i], files->pdata[k], err))
                return false;
        g_autofree char *folder = structure_folder(study, i);
        structure_catalog_add_folder(study->catalogs->pdata[i], folder);
    }
    return true;
}

static void load_from(const struct structure_catalog *catalog, struct known_module *known)
{
    uint64_t *addrs = (void *)known->uncovered->data;
    guint count = known->uncovered->len, left = 0;
    OWNED(structure)
    structure = structure_catalog_load(catalog, &known->moved, addrs, count, known->loop_files);
    if (!structure && strcmp(known->moved.path, known->surveyed->module.path) != 0)
        structure = structure_catalog_load(catalog, &known->surveyed->module, addrs, count,
                                           known->loop_files);
    if (structure && !known->needs_analysis &&
        module_binary_has_gained_debug(&known->moved, structure, NULL))
        return;
    for (guint i = 0; i < count; i++)
        if (!structure || !structure_covers(structure, &addrs[i], 1))
            addrs[left++] = addrs[i];
    g_array_set_size(known->uncovered, left);
    if (left < count)
        g_ptr_array_add(known->structures, g_steal_pointer(&structure));
}

// Each folder's structure may cover only what was sampled there. True if nothing is left uncovered.
static bool load_structures(const struct study *study, struct known_module *known)
{
    g_ptr_array_set_size(known->loop_files, 0);
    for (uint32_t i = 0; i < study->catalogs->len && known->last_addrs->len; i++)
        if (i == known->surveyed->folder || module_has_identity(&known->moved.identity))
            structure_catalog_load_loops(study->catalogs->pdata[i], &known->surveyed->module,
                                         known->loop_files);
    g_ptr_array_set_size(known->structures, 0);
    g_array_append_vals(g_array_set_size(known->uncovered, 0), known->code_addrs->data,
                        known->code_addrs->len);
    for (uint32_t i = 0; i < study->catalogs->len && known->uncovered->len; i++)
        if (i == known->surveyed->folder || module_has_identity(&known->moved.identity))
            load_from(study->catalogs->pdata[i], known);
    return known->uncovered->len == 0;
}

// A later sample can fall into a loop that had none. Whoever names structure files wants no
// analysis.
static bool lacks_loop_facts(const struct study *study, const struct known_module *known)
{
    if (study->settings->structure_files->len || !module_has_identity(&known->moved.identity))
        return false;
    for (guint i = 0; i < known->structures->len; i++)
        if (!loop_facts_cover(known->loop_files, known->structures->pdata[i], known->last_addrs))
            return true;
    return false;
}

static struct source_identity find_build_times(const struct measured_module *module,
                                               const char *measurement)
{
    int64_t built_ns = module->identity.modified_ns, at_path_ns = path_modified_ns(module->path);
    int64_t run_ns = path_modified_ns(measurement), placed_ns = path_changed_ns(module->path);
    if (!module_has_identity(&module->identity))
        built_ns = MIN(at_path_ns, run_ns);
    else if (at_path_ns != built_ns && module_binary_original(module) != ORIGINAL_PRESENT)
        placed_ns = 0;
    else // After a touch or a checkout, make may have built the same again.
        built_ns = MAX(built_ns, at_path_ns);
    if (built_ns <= EARLIEST_BUILD_NS)
        built_ns = run_ns;
    const char *binary = placed_ns ? module->path : NULL;
    if (placed_ns > run_ns)
        placed_ns = 0;
    // A binary that was copied here before the run came with its sources, in any order.
    if (placed_ns > at_path_ns + NS_PER_SECOND)
        placed_ns = MIN(placed_ns + LONGEST_COPY_NS, run_ns);
    return (struct source_identity){NULL, built_ns, MAX(built_ns, placed_ns), binary};
}

// Each process has a table of its own, whose path would keep equal functions apart.
static bool load_logical_frames(struct known_module *known)
{
    const GArray *addrs = known->code_addrs;
    const char *table = known->moved.kept_path;
    struct structure *frames =
        table ? logical_frames_load(table, (const void *)addrs->data, addrs->len) : NULL;
    if (!frames)
        return false;
    g_ptr_array_add(known->structures, frames);
    g_free((char *)known->moved.path);
    known->moved.path = g_strdup("logical");
    known->times.binary = NULL;
    return true;
}

static bool study_module(const struct study *study, struct known_module *known, struct error *err)
{
    GArray *addrs = known->code_addrs;
    address_sort(addrs);
    if (needs_kernel_symbols(known))
        return true;
    const char *measurement = inputs_file(study->inputs, known->surveyed->file)->path;
    if (known->moved.function.name) {
        int64_t run_ns = path_modified_ns(measurement);
        known->times = (struct source_identity){NULL, known->moved.function.modified_ns ?: run_ns,
                                                run_ns, NULL};
        return true;
    }
    if (addrs->len)
        known->times = find_build_times(&known->moved, measurement);
    if (addrs->len && load_logical_frames(known))
        return true;
    bool lacks_structure = !load_structures(study, known);
    bool needs_binary = lacks_structure || known->has_variables;
    bool lacks_more = lacks_structure || lacks_loop_facts(study, known);
    if (!needs_binary && !lacks_more)
        return true;
    known->binary = module_binary_open(&known->moved, measurement, &known->stands_in, err);
    if (!known->binary)
        return !needs_binary;
    known->needs_analysis = lacks_more;
    if (known->has_variables)
        known->variables = variables_load(known->binary);
    return true;
}

static bool run_analysis(const struct study *study, const GPtrArray *operands, const char *scratch,
                         struct error *err)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(options, g_strdup("-q"));
    g_ptr_array_add(options, g_strdup_printf("-j%d", study->settings->jobs));
    if (scratch)
        g_ptr_array_add(options, g_strconcat("-o", scratch, NULL));
    for (guint i = 0; i < study->settings->replacement_texts->len; i++)
        g_ptr_array_add(options,
                        g_strconcat("-R", study->settings->replacement_texts->pdata[i], NULL));
    g_ptr_array_add(options, NULL);
    g_autofree char *printed =
        sibling_run("hpcstruct-lite", (const char *const *)options->pdata, operands, err);
    return printed != NULL;
}

// Returns the temporary folder that holds the result, if the folder's own cannot be written or
// its disk is full.
static char *analyse_folder(const struct study *study, uint32_t number, struct error *err)
{
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    for (guint i = 0; i < study->inputs->operands->len; i++)
        if (study->inputs->folder_of_operand[i] == number)
            g_ptr_array_add(operands, study->inputs->operands->pdata[i]);
    g_autofree char *folder = structure_folder(study, number);
    bool is_writable =
        access(folder, W_OK) == 0 ||
        (errno == ENOENT && access(study->inputs->folders->pdata[number], W_OK) == 0);
    struct error ignored;
    bool is_done = is_writable && run_analysis(study, operands, NULL, &ignored);
    structure_catalog_add_folder(study->catalogs->pdata[number], folder);
    g_autofree char *prefix = g_build_filename(g_get_tmp_dir(), "hpcmerge-", NULL);
    char *scratch = is_done ? NULL : scratch_create(prefix, true, study->inputs->audience, err);
    if (scratch) {
        run_analysis(study, operands, scratch, err);
        structure_catalog_add_folder(study->catalogs->pdata[number], scratch);
    }
    return scratch;
}

// `failure` is why hpcstruct-lite failed, or "" if it did not.
static void load_analysis(const struct study *study, struct known_module *known,
                          const char *failure)
{
    const char *path = known->moved.path;
    if (load_structures(study, known)) {
        if (known->stands_in && !study->settings->quiet)
            message_warn(STAND_IN_WARNING, path);
    } else if (known->stands_in && !*failure) {
        known->problem = g_strdup_printf("%s is not the build that was measured", path);
        known->needs_analysis = false;
    } else {
        known->problem = g_strdup_printf("%s has no structure: %s", path,
                                         *failure ? failure : "hpcstruct-lite cannot analyse it");
    }
}

static void load_kernel_symbols(struct known_module *known)
{
    struct error err;
    const GArray *addrs = known->code_addrs;
    struct structure *symbols = kernel_symbols_load(known->moved.kept_path ?: known->moved.path,
                                                    (const void *)addrs->data, addrs->len, &err);
    if (symbols)
        g_ptr_array_add(known->structures, symbols);
    else
        known->problem = g_strdup(err.text);
}

// The kernel's symbols are read last, beside the new structure, so that no analysis waits for them.
static void load_rest(const struct study *study, bool needs_analysis)
{
    struct error err = {""};
    g_autoptr(GPtrArray) scratches = g_ptr_array_new_with_free_func((GDestroyNotify)scratch_remove);
    for (uint32_t i = 0; needs_analysis && i < study->catalogs->len; i++)
        g_ptr_array_add(scratches, analyse_folder(study, i, &err));
#pragma omp parallel for schedule(dynamic) num_threads(module_jobs(study))
    for (uint32_t i = MODULE_PLACEHOLDER + 1; i < study->modules->count; i++) {
        struct known_module *known = &study->modules->items[i];
        if (needs_kernel_symbols(known))
            load_kernel_symbols(known);
        else if (known->needs_analysis)
            load_analysis(study, known, err.text);
    }
}

struct modules *modules_study(const struct settings *settings, const struct inputs *inputs,
                              const struct survey *survey, const struct sites *sites,
                              struct error *err)
{
    OWNED(modules) modules = modules_new(settings, survey, sites);
    g_autoptr(GPtrArray) catalogs =
        g_ptr_array_new_with_free_func((GDestroyNotify)structure_catalog_free);
    struct study study = {settings, inputs, modules, catalogs};
    if (!open_catalogs(&study, err))
        return NULL;
    atomic_bool needs_analysis = false;
#pragma omp parallel for schedule(dynamic) num_threads(module_jobs(&study))
    for (uint32_t i = MODULE_PLACEHOLDER + 1; i < modules->count; i++) {
        struct error problem;
        if (!study_module(&study, &modules->items[i], &problem))
            modules->items[i].problem = g_strdup(problem.text);
        if (modules->items[i].needs_analysis)
            needs_analysis = true;
    }
    load_rest(&study, needs_analysis);
    return g_steal_pointer(&modules);
}

bool modules_report(const struct modules *modules, struct warnings *warnings, GPtrArray *awaited)
{
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    bool is_final = true;
    for (uint32_t i = MODULE_PLACEHOLDER + 1; i < modules->count; i++) {
        const struct known_module *known = &modules->items[i];
        for (guint k = 0; k < known->structures->len; k++) {
            const struct structure *structure = known->structures->pdata[k];
            module_binary_has_gained_debug(&known->moved, structure, awaited);
        }
        if (!known->problem)
            continue;
        g_ptr_array_add(
            problems,
            g_strconcat(known->problem, "; its addresses are shown as module and offset", NULL));
        g_ptr_array_add(awaited, g_strdup(known->moved.path));
        if (known->moved.kept_path)
            g_ptr_array_add(awaited, g_strdup(known->moved.kept_path));
        is_final &= !known->needs_analysis;
    }
    warnings_add_some(warnings, problems, "modules lack names");
    return is_final;
}

void modules_narrow(const struct modules *modules, struct audience *audience)
{
    for (uint32_t i = MODULE_PLACEHOLDER + 1; i < modules->count; i++) {
        const struct known_module *known = &modules->items[i];
        for (guint k = 0; k < known->structures->len; k++)
            audience_narrow(audience, ((struct structure *)known->structures->pdata[k])->file);
        audience_narrow(audience, known->moved.kept_path);
        if (known->variables)
            debug_file_narrow(known->binary, audience);
    }
}

const struct structure *known_module_find(const struct known_module *known, uint64_t elf_addr,
                                          uint32_t *line)
{
    for (guint i = 0; i < known->structures->len; i++) {
        *line = structure_find(known->structures->pdata[i], elf_addr);
        if (*line != NO_SCOPE)
            return known->structures->pdata[i];
    }
    return NULL;
}

char *known_module_name_at(const struct known_module *known, uint64_t elf_addr)
{
    const struct logical_function *function = &known->moved.function;
    if (function->name)
        return function->is_mangled ? demangle(function->name) : g_strdup(function->name);
    char *name = known->variables ? variables_name_at(known->variables, elf_addr) : NULL;
    return name ?: g_strdup_printf("%s+0x%jx", basename(known->moved.path), (uintmax_t)elf_addr);
}
