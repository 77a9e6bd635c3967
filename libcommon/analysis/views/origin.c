#include "libcommon/analysis/views/origin.h"

#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/python.h"
#include "libcommon/formats/database/labels.h"

#include <glib.h>
#include <string.h>

static const char *const system_modules[] = {"libc.",      "libc-2",      "libm.",
                                             "libm-2",     "libmvec",     "libpthread",
                                             "libdl.",     "libdl-2",     "librt.",
                                             "librt-2",    "ld-linux",    "ld-2",
                                             "libgcc_s",   "libstdc++",   "libc++",
                                             "libatomic",  "libgfortran", "libquadmath",
                                             "libflang",   "libifcore",   "libimf.",
                                             "libsvml.",   "libintlc",    "[vdso",
                                             "linux-vdso", "vmlinux",     "<vmlinux",
                                             "[kernel",    "libhpcrun",   "libmonitor.",
                                             "libtbb",     "libkokkos",   "libtrilinos_kokkos",
                                             "libRAJA",    "libboost_",   "libhdf5",
                                             "libnetcdf",  "libpnetcdf",  "libadios",
                                             NULL};
static const char *const gpu_modules[] = {"libOpenCL.", "libpocl",    "libnvidia-",
                                          "libamdocl",  "libigdrcl.", "libcuda.",
                                          "libcudart",  "libcupti",   NULL};
// CUDA's runtime is usually linked into the program.
static const char *const cuda_names[] = {"cudaLaunch",
                                         "cudaGraphLaunch",
                                         "cudaMem",
                                         "cudaMalloc",
                                         "cudaFree",
                                         "cudaDeviceSynchronize",
                                         "cudaStreamSynchronize",
                                         "cudaEventSynchronize",
                                         "__cuda",
                                         "libcudart_static_",
                                         "__device_stub__",
                                         NULL};
static const char *const mpi_modules[] = {
    "libmpi.",     "libmpi_",     "libmpich",    "libmpifort", "libmpicxx", "libmpl.",
    "libopen-pal", "libopen-rte", "libmca_",     "mca_",       "libpmix",   "libpmi.",
    "libpmi2",     "libucp.",     "libucs.",     "libuct",     "libucm.",   "libfabric",
    "libpsm",      "libhcoll",    "MPI.cpython", NULL};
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
// Projects often keep a copy of these libraries among their own sources, so their names tell.
static const char *const parallel_scopes[] = {
    "Kokkos::", "RAJA::", "camp::", "tbb::", "oneapi::", "thrust::", NULL};
static const char *const template_scopes[] = {
    "Eigen::", "boost::", "arma::", "blaze::", "xt::", NULL};
static const char *const compiler_folders[] = {"/include/c++/", "/lib/gcc/", "/lib/clang/",
                                               "/rustc/", NULL};
static const char *const header_folders[] = {"/usr/include/", "/usr/local/include/", NULL};

static enum origin module_origin(const struct db_module *module)
{
    if (name_has_any_prefix(module->name, mpi_modules) && strstr(module->name, ".so"))
        return ORIGIN_MPI;
    if (name_has_any_prefix(module->name, openmp_modules))
        return ORIGIN_OPENMP;
    if (name_has_any_prefix(module->name, gpu_modules))
        return ORIGIN_GPU;
    bool is_vdso = strstr(module->path, "/vdso/") && g_str_has_suffix(module->name, ".vdso");
    return is_vdso || name_has_any_prefix(module->name, system_modules) ? ORIGIN_SYSTEM
                                                                        : ORIGIN_USER;
}

// The standard reserves these prefixes.
static bool is_mpi_call(const char *name)
{
    return g_str_has_prefix(name, "MPI_") || g_str_has_prefix(name, "pmpi_");
}

bool origin_is_static_mpi(const struct db_function *function)
{
    return is_mpi_call(function->name) && function->module &&
           module_origin(function->module) != ORIGIN_MPI;
}

static bool contains_any(const char *text, const char *const *parts)
{
    while (*parts && !strstr(text, *parts))
        parts++;
    return *parts;
}

static enum origin file_origin(const struct db_file *file)
{
    if (contains_any(file->path, compiler_folders))
        return ORIGIN_SYSTEM;
    return contains_any(file->path, header_folders) ? ORIGIN_TEMPLATES : ORIGIN_USER;
}

bool origin_is_system_file(const struct db_file *file)
{
    return file_origin(file) != ORIGIN_USER;
}

// By function: positive if over a third of its own lines lie in the user's files. Compilers let a
// few lines of an inlined function's caller stray into it, either way.
static int64_t *weigh_lines(const struct database *db, const uint8_t *by_file)
{
    int64_t *balance = g_new0(int64_t, db->function_count);
    for (uint32_t c = 1; c < db->context_count; c++) {
        const struct db_context *context = &db->contexts[c];
        if (context->kind == CONTEXT_LINE && context->file && context->line)
            balance[context->function->index] +=
                by_file[context->file->index] == ORIGIN_USER ? 2 : -1;
    }
    return balance;
}

// For a function in one of the user's modules. Its own lines count for more than its declaration,
// which for an inlined lambda may be given as the place in a template that called it.
static enum origin code_origin(const struct db_function *function, enum origin declared,
                               bool has_users_lines)
{
    if (g_str_has_suffix(function->name, "@plt"))
        return ORIGIN_SYSTEM;
    if (!strstr(function->name, "::"))
        return has_users_lines || declared == ORIGIN_USER ? ORIGIN_USER : ORIGIN_SYSTEM;
    bool may_be_known = contains_any(function->name, standard_scopes) ||
                        contains_any(function->name, parallel_scopes) ||
                        contains_any(function->name, template_scopes);
    g_autofree char *stem = may_be_known ? name_stem(function->name) : NULL;
    // The user may specialise a standard template, such as std::hash.
    if (stem && name_has_any_prefix(stem, standard_scopes))
        return has_users_lines && declared == ORIGIN_USER ? ORIGIN_USER : ORIGIN_SYSTEM;
    if (stem && name_has_any_prefix(stem, parallel_scopes))
        return ORIGIN_SYSTEM;
    if (stem && name_has_any_prefix(stem, template_scopes))
        return ORIGIN_TEMPLATES;
    return has_users_lines ? ORIGIN_USER : declared;
}

static uint8_t *classify_functions(const struct database *db)
{
    g_autofree uint8_t *by_module = g_new(uint8_t, db->module_count);
    for (uint32_t i = 0; i < db->module_count; i++)
        by_module[i] = module_origin(&db->modules[i]);
    g_autofree uint8_t *by_file = g_new(uint8_t, db->file_count);
    for (uint32_t i = 0; i < db->file_count; i++)
        by_file[i] = file_origin(&db->files[i]);
    g_autofree int64_t *line_balance = weigh_lines(db, by_file);

    g_autofree uint8_t *python = python_classify(db);

    uint8_t *origins = g_new(uint8_t, db->function_count + 1);
    for (uint32_t i = 0; i < db->function_count; i++) {
        const struct db_function *function = db->functions[i];
        if (is_mpi_call(function->name) || g_str_equal(function->name, LABEL_MPI_COUNTING))
            origins[i] = ORIGIN_MPI;
        else if (name_has_any_prefix(function->name, openmp_names))
            origins[i] = ORIGIN_OPENMP;
        else if (function->module ? name_has_any_prefix(function->name, cuda_names)
                                  : g_str_has_prefix(function->name, LABEL_GPU_PREFIX))
            origins[i] = ORIGIN_GPU;
        else if (function->module && by_module[function->module->index] != ORIGIN_USER)
            origins[i] = by_module[function->module->index];
        else if (python && python[i] != PYTHON_UNRELATED && python[i] != PYTHON_INSTALLED)
            origins[i] = python[i] == PYTHON_SCRIPT ? ORIGIN_USER : ORIGIN_SYSTEM;
        else if (!function->module && g_str_equal(function->name, LABEL_GIL_WAIT))
            origins[i] = ORIGIN_SYSTEM;
        else
            origins[i] =
                code_origin(function, function->file ? by_file[function->file->index] : ORIGIN_USER,
                            line_balance[i] > 0);
    }
    return origins;
}

const uint8_t *origin_classify(const struct database *db)
{
    if (g_once_init_enter(db->origins))
        g_once_init_leave(db->origins, classify_functions(db));
    return *db->origins;
}
