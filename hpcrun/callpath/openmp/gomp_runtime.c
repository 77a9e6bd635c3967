#include "hpcrun/callpath/openmp/gomp_runtime.h"

#include "hpcrun/loader/image.h"
#include "hpcrun/state/next_function.h"
#include "libcommon/primitives/arena.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>

struct known_runtime {
    struct gomp_runtime runtime;
    struct known_runtime *next;
};

// What a module is linked with, until the next dlclose.
struct known_user {
    _Atomic uint64_t unload_count;
    uintptr_t start, end;
    const struct gomp_runtime *_Atomic runtime; // NULL for a module without one
    struct known_user *next;
};

static struct known_runtime *_Atomic runtimes;
static struct known_user *_Atomic users;
// One that was loaded with the program comes first in every module's search.
static const struct gomp_runtime *_Atomic global_runtime;

#define PUSH(list, item)                                                                           \
    for ((item)->next = (list); !atomic_compare_exchange_weak(&(list), &(item)->next, item);)

// A lookup without a version passes over our own definitions.
static const struct gomp_runtime *runtime_in(void *scope)
{
#define GOMP_NAME(name, version) #name,
    static const char *const names[] = {GOMP_FUNCTIONS(GOMP_NAME)};
    struct gomp_runtime found;
    for (int i = 0; i < GOMP_FUNCTION_COUNT; i++)
        if (!(found.functions[i] = dlsym(scope, names[i])))
            dlerror();
    if (!found.functions[INDEX_OF_GOMP_barrier])
        return NULL;
    struct known_runtime *known;
    for (known = runtimes; known; known = known->next)
        if (memcmp(&known->runtime, &found, sizeof found) == 0)
            return &known->runtime;
    if (!(known = pages_map(sizeof *known)))
        return NULL;
    known->runtime = found;
    PUSH(runtimes, known);
    return &known->runtime;
}

static const struct gomp_runtime *look_up(const void *code)
{
    const struct gomp_runtime *global = runtime_in(RTLD_NEXT);
    struct image image;
    if (global && image_find((uintptr_t)global->functions[INDEX_OF_GOMP_barrier], 0, &image) &&
        image.is_permanent) {
        global_runtime = global;
        return global;
    }
    Dl_info module;
    void *handle = dladdr(code, &module) ? dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!handle) {
        dlerror();
        return global;
    }
    const struct gomp_runtime *own = runtime_in(handle);
    images_close_own_handle(handle);
    return own ? own : global;
}

static void remember(const void *code, const struct gomp_runtime *runtime, uint64_t unload_count)
{
    struct image image;
    if (!image_find((uintptr_t)code, 0, &image))
        return;
    struct known_user *user = users;
    while (user && (user->start != image.start || user->end != image.end))
        user = user->next;
    if (user) {
        user->runtime = runtime;
        user->unload_count = unload_count;
    } else if ((user = pages_map(sizeof *user))) {
        *user = (struct known_user){unload_count, image.start, image.end, runtime, NULL};
        PUSH(users, user);
    }
}

static const struct gomp_runtime *runtime_of_module(const void *code)
{
    uint64_t unload_count = images_unload_count();
    for (const struct known_user *user = users; user; user = user->next)
        if (user->start <= (uintptr_t)code && (uintptr_t)code < user->end &&
            user->unload_count == unload_count)
            return user->runtime;
    const struct gomp_runtime *runtime = look_up(code);
    remember(code, runtime, unload_count);
    return runtime;
}

struct module_search {
    size_t to_skip;
    const void *inside;
};

static int find_module(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    struct module_search *search = argument;
    search->inside = info->dlpi_phdr;
    return search->to_skip-- == 0;
}

// A plug-in's function may end by jumping to the runtime, and so leave no trace of its module.
// Modules are taken one at a time, because nothing may be opened while they are being listed.
static const struct gomp_runtime *any_loaded_runtime(void)
{
    static THREAD_LOCAL const struct gomp_runtime *found;
    static THREAD_LOCAL uint64_t found_at;
    uint64_t unload_count = images_unload_count();
    if (found_at != unload_count)
        found = NULL;
    found_at = unload_count;
    for (size_t number = 0; !found; number++) {
        struct module_search search = {.to_skip = number};
        if (!dl_iterate_phdr(find_module, &search))
            break;
        found = look_up(search.inside);
    }
    return found;
}

const struct gomp_runtime *gomp_runtime_of(const void *code, const struct gomp_runtime *otherwise)
{
    const struct gomp_runtime *runtime = global_runtime ? global_runtime : runtime_of_module(code);
    return runtime ? runtime : otherwise ? otherwise : any_loaded_runtime();
}
