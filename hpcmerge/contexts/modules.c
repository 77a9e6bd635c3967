#include "hpcmerge/contexts/modules.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/cli/replacement.h"
#include "libcommon/cli/sibling.h"
#include "libcommon/io/scratch.h"
#include "libcommon/measurement/kernel_symbols.h"
#include "libcommon/messages/message.h"
#include "libcommon/structure/catalog.h"
#include "libcommon/structure/module_binary.h"

#include <errno.h>

struct study {
    const struct settings *settings;
    const struct inputs *inputs;
    struct modules *modules;
    // One for each folder, for modules without an identity, and a last one that covers all folders.
    // NULL where no module needs it.
    GPtrArray *catalogs;
};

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
        known->code_addrs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    }
    for (uint32_t i = 0; i < sites->table.count; i++) {
        struct key site = sites->table.keys[i];
        if (site.parent == SITE_VARIABLE)
            modules->items[site.group].has_variables = true;
        else if (site.group != MODULE_PLACEHOLDER)
            g_array_append_val(modules->items[site.group].code_addrs, site.value);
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
        structure_free(known->structure);
        variables_free(known->variables);
        binary_close(known->binary);
        g_free(known->problem);
    }
    g_free(modules->items);
    g_free(modules);
}

static uint32_t catalog_number(const struct study *study, const struct known_module *known)
{
    return module_has_identity(&known->moved.identity) ? study->inputs->folders->len
                                                       : known->surveyed->folder;
}

static void add_folders(const struct study *study, uint32_t catalog)
{
    const GPtrArray *folders = study->inputs->folders;
    for (uint32_t i = 0; i < folders->len; i++) {
        if (catalog != i && catalog != folders->len)
            continue;
        g_autofree char *folder = g_build_filename(folders->pdata[i], STRUCTURE_FOLDER, NULL);
        structure_catalog_add_folder(study->catalogs->pdata[catalog], folder);
    }
}

static bool open_catalogs(const struct study *study, struct error *err)
{
    const GPtrArray *files = study->settings->structure_files;
    for (uint32_t i = MODULE_PLACEHOLDER + 1; i < study->modules->count; i++) {
        const struct known_module *known = &study->modules->items[i];
        uint32_t number = catalog_number(study, known);
        if (!known->code_addrs->len || study->catalogs->pdata[number])
            continue;
        study->catalogs->pdata[number] = structure_catalog_new();
        for (guint k = 0; k < files->len; k++)
            if (!structure_catalog_add_file(study->catalogs->pdata[number], files->pdata[k], err))
                return false;
        add_folders(study, number);
    }
    return true;
}

// True if the structure now covers the module's addresses.
static bool load_structure(const struct study *study, struct known_module *known)
{
    const struct structure_catalog *catalog = study->catalogs->pdata[catalog_number(study, known)];
    const uint64_t *addrs = (const void *)known->code_addrs->data;
    size_t count = known->code_addrs->len;
    structure_free(known->structure);
    known->structure = structure_catalog_load(catalog, &known->moved, addrs, count);
    if (!known->structure && strcmp(known->moved.path, known->surveyed->module.path) != 0)
        known->structure = structure_catalog_load(catalog, &known->surveyed->module, addrs, count);
    return known->structure && structure_covers(known->structure, addrs, count);
}

static bool open_binary(const struct study *study, struct known_module *known, struct error *err)
{
    bool stands_in;
    known->binary = module_binary_open(
        &known->moved, inputs_file(study->inputs, known->surveyed->file)->path, &stands_in, err);
    if (stands_in && !study->settings->quiet)
        message_warn("taking %s for the binary that was measured: it is older than the "
                     "measurements, which cannot prove more",
                     known->moved.path);
    return known->binary != NULL;
}

static bool study_module(const struct study *study, struct known_module *known, struct error *err)
{
    GArray *addrs = known->code_addrs;
    g_array_sort(addrs, address_compare);
    if (addrs->len && module_is_kernel(&known->moved)) {
        known->structure = kernel_symbols_load(known->moved.kept_path ?: known->moved.path,
                                               (const void *)addrs->data, addrs->len, err);
        return known->structure != NULL;
    }
    bool lacks_structure = addrs->len && !load_structure(study, known);
    if ((lacks_structure || known->has_variables) && !open_binary(study, known, err))
        return false;
    known->needs_analysis = lacks_structure;
    if (known->has_variables)
        known->variables = variables_load(known->binary);
    return true;
}

static bool can_write_structure(const GPtrArray *folders)
{
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *folder = g_build_filename(folders->pdata[i], STRUCTURE_FOLDER, NULL);
        if (access(folder, W_OK) != 0 && (errno != ENOENT || access(folders->pdata[i], W_OK) != 0))
            return false;
    }
    return true;
}

static bool run_analysis(const struct study *study, const char *scratch, struct error *err)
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
    g_auto(GStrv) printed = sibling_run("hpcstruct-lite", (const char *const *)options->pdata,
                                        study->inputs->operands, err);
    return printed != NULL;
}

static void analyse(const struct study *study)
{
    struct error err = {"hpcstruct-lite could not analyse it"};
    g_autofree char *prefix = g_build_filename(g_get_tmp_dir(), "hpcmerge-", NULL);
    bool in_place = can_write_structure(study->inputs->folders);
    char *scratch = in_place ? NULL : scratch_create(prefix, true, &err);
    if (in_place || scratch)
        run_analysis(study, scratch, &err);
    for (uint32_t i = 0; i < study->catalogs->len; i++) {
        if (study->catalogs->pdata[i] && scratch)
            structure_catalog_add_folder(study->catalogs->pdata[i], scratch);
        else if (study->catalogs->pdata[i])
            add_folders(study, i);
    }
#pragma omp parallel for schedule(dynamic) num_threads(study->settings->jobs)
    for (uint32_t i = MODULE_PLACEHOLDER + 1; i < study->modules->count; i++) {
        struct known_module *known = &study->modules->items[i];
        if (known->needs_analysis && !load_structure(study, known))
            known->problem =
                g_strdup_printf("%s has no structure: %s", known->moved.path, err.text);
    }
    scratch_remove(scratch);
}

struct modules *modules_study(const struct settings *settings, const struct inputs *inputs,
                              const struct survey *survey, const struct sites *sites,
                              struct error *err)
{
    OWNED(modules) modules = modules_new(settings, survey, sites);
    g_autoptr(GPtrArray) catalogs =
        g_ptr_array_new_with_free_func((GDestroyNotify)structure_catalog_free);
    g_ptr_array_set_size(catalogs, (int)inputs->folders->len + 1);
    struct study study = {settings, inputs, modules, catalogs};
    if (!open_catalogs(&study, err))
        return NULL;
    bool needs_analysis = false;
#pragma omp parallel for schedule(dynamic) num_threads(settings->jobs) reduction(||                \
                                                                                 : needs_analysis)
    for (uint32_t i = MODULE_PLACEHOLDER + 1; i < modules->count; i++) {
        struct error problem;
        if (!study_module(&study, &modules->items[i], &problem))
            modules->items[i].problem = g_strdup(problem.text);
        needs_analysis |= modules->items[i].needs_analysis;
    }
    if (needs_analysis)
        analyse(&study);
    return g_steal_pointer(&modules);
}

bool modules_report(const struct modules *modules, struct warnings *warnings, GPtrArray *awaited)
{
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    bool is_final = true;
    for (uint32_t i = MODULE_PLACEHOLDER + 1; i < modules->count; i++) {
        const struct known_module *known = &modules->items[i];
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
