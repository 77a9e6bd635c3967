#include "libcommon/analysis/views/origin.h"

#include "libcommon/analysis/views/names.h"
#include "libcommon/formats/database/labels.h"

#include <glib.h>
#include <string.h>

static const char *const system_modules[] = {
    "libc.",     "libc-2",      "libm.",       "libm-2",      "libmvec",  "libpthread", "libdl.",
    "libdl-2",   "librt.",      "librt-2",     "ld-linux",    "ld-2",     "libgcc_s",   "libstdc++",
    "libc++",    "libatomic",   "libgfortran", "libquadmath", "libflang", "libifcore",  "libimf.",
    "libsvml.",  "libintlc",    "[vdso",       "linux-vdso",  "vmlinux",  "<vmlinux",   "[kernel",
    "libhpcrun", "libmonitor.", NULL};
static const char *const mpi_modules[] = {
    "libmpi.",     "libmpi_", "libmpich", "libmpifort", "libmpicxx", "libmpl.",  "libopen-pal",
    "libopen-rte", "libmca_", "mca_",     "libpmix",    "libpmi.",   "libpmi2",  "libucp.",
    "libucs.",     "libuct",  "libucm.",  "libfabric",  "libpsm",    "libhcoll", NULL};
static const char *const openmp_modules[] = {"libgomp",  "libomp.",   "libomp5", "libiomp5",
                                             "libnvomp", "libcraymp", NULL};
static const char *const openmp_names[] = {"GOMP_",
                                           "gomp_",
                                           "__kmp_",
                                           "__kmpc_",
                                           LABEL_OMP_IDLE,
                                           LABEL_OMP_BARRIER,
                                           LABEL_OMP_TASK_WAIT,
                                           LABEL_OMP_MUTEX,
                                           NULL};
static const char *const standard_scopes[] = {"std::", "__gnu_cxx::", "__cxxabiv1::", NULL};
static const char *const system_folders[] = {"/usr/include/", "/include/c++/", "/lib/gcc/",
                                             "/lib/clang/",   "/rustc/",       NULL};

static enum origin module_origin(const struct db_module *module)
{
    if (name_has_any_prefix(module->name, mpi_modules) && strstr(module->name, ".so"))
        return ORIGIN_MPI;
    if (name_has_any_prefix(module->name, openmp_modules))
        return ORIGIN_OPENMP;
    bool is_vdso = strstr(module->path, "/vdso/") && g_str_has_suffix(module->name, ".vdso");
    return is_vdso || name_has_any_prefix(module->name, system_modules) ? ORIGIN_SYSTEM
                                                                        : ORIGIN_USER;
}

// The standard reserves these prefixes.
static bool is_mpi_call(const char *name)
{
    return g_str_has_prefix(name, "MPI_") || g_str_has_prefix(name, "PMPI_") ||
           g_str_has_prefix(name, "pmpi_");
}

static bool is_standard(const struct db_function *function)
{
    for (const char *const *folder = system_folders; function->file && *folder; folder++) {
        if (strstr(function->file->path, *folder))
            return true;
    }
    if (g_str_has_suffix(function->name, "@plt"))
        return true;
    if (!strstr(function->name, "std::") && !strstr(function->name, "cxx"))
        return false;
    g_autofree char *stem = name_stem(function->name);
    return name_has_any_prefix(stem, standard_scopes);
}

uint8_t *origin_classify(const struct database *db)
{
    g_autofree uint8_t *by_module = g_new(uint8_t, db->module_count);
    for (uint32_t i = 0; i < db->module_count; i++)
        by_module[i] = module_origin(&db->modules[i]);

    uint8_t *origins = g_new(uint8_t, db->function_count);
    for (uint32_t i = 0; i < db->function_count; i++) {
        const struct db_function *function = db->functions[i];
        if (is_mpi_call(function->name))
            origins[i] = ORIGIN_MPI;
        else if (name_has_any_prefix(function->name, openmp_names))
            origins[i] = ORIGIN_OPENMP;
        else if (function->module && by_module[function->module->index] != ORIGIN_USER)
            origins[i] = by_module[function->module->index];
        else
            origins[i] = is_standard(function) ? ORIGIN_SYSTEM : ORIGIN_USER;
    }
    return origins;
}
