#include "libcommon/analysis/views/python.h"

#include "libcommon/analysis/views/names.h"
#include "libcommon/formats/database/python_files.h"
#include "libcommon/primitives/python_name.h"

#include <glib.h>

static const char *const entries_of_interpreter[] = {"_PyEval_", "PyEval_EvalCode", "PyRun_", NULL};

static const struct db_module *find_python(const struct database *db)
{
    for (uint32_t i = 0; i < db->module_count; i++)
        if (g_str_equal(db->modules[i].path, MODULE_OF_PYTHON))
            return &db->modules[i];
    return NULL;
}

// The system's folders of libraries, and those that the interpreters' environments have.
static GPtrArray *library_folders(const struct database *db)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup("/usr/lib"));
    g_ptr_array_add(folders, g_strdup("/lib"));
    for (uint32_t i = 0; i < db->module_count; i++) {
        const struct db_module *module = &db->modules[i];
        g_autofree char *folder = g_path_get_dirname(module->path);
        g_autofree char *prefix = g_path_get_dirname(folder);
        if (g_path_is_absolute(module->path) && is_named_as_python(module->name))
            g_ptr_array_add(folders, g_build_filename(prefix, "lib/", NULL));
    }
    g_ptr_array_add(folders, NULL);
    return folders;
}

static enum python_code classify_module(const struct db_module *module, const GPtrArray *folders)
{
    if (is_named_as_python(module->name))
        return PYTHON_INTERPRETER;
    if (python_library_part(module->path))
        return PYTHON_EXTENSION;
    return name_has_any_prefix(module->path, (const char *const *)folders->pdata)
               ? PYTHON_INSTALLED
               : PYTHON_UNRELATED;
}

// For a function of a program that has the interpreter linked in.
static bool is_of_interpreter(const struct db_function *function)
{
    static const char *const folders[] = {"/Python/",  "/Objects/",        "/Modules/", "/Parser/",
                                          "/Include/", "/include/python3", NULL};
    for (const char *const *folder = folders; function->file && *folder; folder++)
        if (strstr(function->file->path, *folder))
            return true;
    return !function->file;
}

uint8_t *python_classify(const struct database *db)
{
    const struct db_module *python = find_python(db);
    if (!python)
        return NULL;
    g_autoptr(GPtrArray) folders = library_folders(db);
    g_autofree uint8_t *by_module = g_new(uint8_t, db->module_count);
    for (uint32_t i = 0; i < db->module_count; i++)
        by_module[i] = classify_module(&db->modules[i], folders);
    g_autofree bool *embeds = g_new0(bool, db->module_count);
    for (uint32_t i = 0; i < db->function_count; i++)
        if (db->functions[i]->module)
            embeds[db->functions[i]->module->index] |=
                name_has_any_prefix(db->functions[i]->name, entries_of_interpreter);

    uint8_t *codes = g_new0(uint8_t, db->function_count);
    for (uint32_t i = 0; i < db->function_count; i++) {
        const struct db_function *function = db->functions[i];
        if (function->module == python)
            codes[i] = function->file && python_library_part(function->file->path) ? PYTHON_LIBRARY
                                                                                   : PYTHON_SCRIPT;
        else if (function->module)
            codes[i] = embeds[function->module->index] && is_of_interpreter(function)
                           ? PYTHON_INTERPRETER
                           : by_module[function->module->index];
    }
    return codes;
}
