#include "hpcrun/sources/mpi/wrappers/library.h"

#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/mpi/mpi.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

enum { CALLERS = 8 };

// The modules that the thread has lately called from. Each may have loaded an MPI of its own.
static THREAD_LOCAL struct callers {
    uint64_t unload_count;
    unsigned added;
    struct caller {
        uintptr_t start, size;
        const struct library *library;
        bool is_counted;
    } list[CALLERS];
} callers;

static struct library *_Atomic newest_library;

static const struct abi open_mpi = {.has_pointers = true,
                                    .status_size = sizeof(struct open_mpi_status),
                                    .in_place = 1,
                                    .ignored_status = 0,
                                    .no_process = -2,
                                    .root = -4,
                                    .cartesian = 1,
                                    .graph = 2};
// Intel MPI, Cray MPICH and MVAPICH share this.
static const struct abi mpich = {.status_size = sizeof(struct mpich_status),
                                 .world = 0x44000000,
                                 .no_operation = 0x5800000e,
                                 .in_place = (mpi_word)-1,
                                 .ignored_status = 1,
                                 .no_process = -1,
                                 .root = -3,
                                 .cartesian = 2,
                                 .graph = 1};

// As the dynamic loader would for a module with the dependencies `scope`, which may be NULL.
static void *find(void *scope, const char *name)
{
    return dlsym(RTLD_NEXT, name) ?: scope ? dlsym(scope, name) : NULL;
}

static struct image image_of(const void *address)
{
    struct image image;
    return address && hpcrun_mpi_find_image(address, &image) ? image : (struct image){.name = ""};
}

// The program may hold the object, as a copy that replaces the library's own.
static mpi_word open_mpi_handle(void *scope, const char *name)
{
    return (mpi_word)(dlsym(RTLD_DEFAULT, name) ?: find(scope, name));
}

// A layer that translates to another ABI can have a known library behind it, so what counts is the
// module that defines the functions.
static bool identify(struct library *library, void *scope, const struct image *image)
{
    if (!image->start || strstr(image->name, "libmpi_abi"))
        return false;
    if (image_of(find(scope, "ompi_mpi_comm_world")).start == image->start) {
        library->abi = open_mpi;
        library->abi.world = open_mpi_handle(scope, "ompi_mpi_comm_world");
        library->abi.no_operation = open_mpi_handle(scope, "ompi_mpi_op_no_op");
    } else if (image_of(find(scope, "MPIR_Dup_fn")).start == image->start) {
        library->abi = mpich;
    } else {
        return false;
    }
#define FIND_QUERY(name, ...) (library->name = find(scope, "PMPI_" #name)) &&
    return EACH_QUERY(FIND_QUERY) true;
}

static const struct library *add_library(void *scope, const void *wanted)
{
    struct library *library = NEXT(calloc)(1, sizeof *library);
    if (!library)
        return NULL;
    for (enum function_id id = 0; id < FUNCTION_COUNT; id++) {
        const struct function_row *row = &function_rows[id];
        struct library_function *function = &library->functions[id];
        function->next[false] = find(scope, row->profiling_name + 1);
        mpi_function *profiling = find(scope, row->profiling_name);
        function->next[true] = profiling ? profiling : function->next[false];
        for (uint8_t i = 0; row->signature[i]; i++)
            if (row->signature[i] != '.')
                function->positions[row->signature[i] - 'A'] = i + 1;
    }
    const void *send = library->functions[FUNCTION_Send].next[true];
    struct image image = image_of(send ? send : wanted);
    library->start = image.start;
    library->is_known = identify(library, scope, &image);
    if (!library->is_known)
        hpcrun_mpi_unknown(image.name);
    library->older = newest_library;
    while (!atomic_compare_exchange_weak(&newest_library, &library->older, library))
        continue;
    return library;
}

// `module` is a path, or "" for the program.
static const struct library *library_for(const char *module, enum function_id function)
{
    void *scope = *module ? dlopen(module, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *wanted = find(scope, function_rows[function].profiling_name + 1);
    const struct library *library = NULL;
    // A preload's scope would lead back here.
    if (wanted && image_of(wanted).start != image_of(&open_mpi).start) {
        for (library = newest_library; library && library->functions[function].next[0] != wanted;)
            library = library->older;
        library = library ?: add_library(scope, wanted);
    }
    if (scope)
        NEXT(dlclose)(scope);
    return library;
}

struct module_search {
    size_t to_skip;
    const char *name;
};

static int name_module(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    struct module_search *search = argument;
    search->name = info->dlpi_name;
    return search->to_skip-- == 0;
}

// For a call through a pointer or by a jump, whose caller need not be linked with MPI at all.
static const struct library *any_library(enum function_id function)
{
    const struct library *library = NULL;
    struct module_search search = {0};
    for (size_t passed = 1; !library && dl_iterate_phdr(name_module, &search); passed++) {
        library = library_for(search.name, function);
        search.to_skip = passed;
    }
    return library;
}

__attribute__((noinline)) static const struct caller *add_caller(const void *code,
                                                                 enum function_id function)
{
    struct thread *thread = hpcrun_enter();
    struct image image = image_of(code);
    const struct library *library = library_for(image.name, function) ?: any_library(function);
    dlerror();
    struct caller *caller = &callers.list[callers.added++ % CALLERS];
    // Open MPI's components, such as its MPI-IO, are modules of their own.
    bool is_within = library && (image.start == library->start || strstr(image.name, "/mca_") ||
                                 strstr(image.name, "/libmca_"));
    *caller = (struct caller){image.start ?: (uintptr_t)code, image.end - image.start ?: 1, library,
                              library && library->is_known && !is_within};
    sample_leave(thread);
    return caller;
}

const struct library *library_of(const void *code, enum function_id function, bool *is_counted)
{
    uint64_t unload_count = hpcrun_mpi_unload_count();
    if (callers.unload_count != unload_count)
        callers = (struct callers){.unload_count = unload_count};
    const struct caller *caller = callers.list, *end = caller + CALLERS;
    while (caller < end && ((uintptr_t)code - caller->start >= caller->size || !caller->library ||
                            !caller->library->functions[function].next[0]))
        caller++;
    if (caller == end)
        caller = add_caller(code, function);
    *is_counted = caller->is_counted;
    return caller->library;
}

void library_ask_about_threads(const struct library *library)
{
    enum { THREAD_MULTIPLE = 3 }; // in both families
    int is_initialized = false, level = THREAD_MULTIPLE;
    if (library->Initialized(&is_initialized) == SUCCESS && is_initialized &&
        library->Query_thread(&level) == SUCCESS && level < THREAD_MULTIPLE)
        ((struct library *)library)->is_called_in_turn = true;
}
