// A library that is opened with RTLD_DEEPBIND or by dlmopen finds libc before any preload. Its
// imports are pointed at our wrappers once it is loaded, so that its threads are measured and its
// waits are not cut short by samples.
#include "hpcrun/interpose/relays.h"
#include "hpcrun/interpose/threads.h"
#include "hpcrun/loader/image.h"
#include "hpcrun/loader/linkage.h"
#include "hpcrun/runtime/own_imports.h"
#include "hpcrun/runtime/process.h"
#include "hpcrun/runtime/sources.h"
#include "hpcrun/runtime/threads.h"

#include <errno.h>
#include <string.h>

// The wrappers that can serve another copy of libc, since they share only errno with their caller.
static const char stateless[] =
    "nanosleep clock_nanosleep usleep sleep thrd_sleep pause poll ppoll __poll_chk __ppoll_chk "
    "select pselect epoll_wait epoll_pwait epoll_pwait2 sem_timedwait sem_clockwait semop "
    "semtimedop msgrcv msgsnd sigaction signal sigaltstack sigprocmask pthread_sigmask sigsuspend "
    "sigwait sigwaitinfo sigtimedwait signalfd syscall execve _exit read readv write writev recv "
    "recvfrom recvmsg send sendto sendmsg accept accept4 connect ";

struct importer {
    struct linkage module;
    const struct link_map *first; // of its namespace
};

// NULL unless the only definitions of `name`, from `first` on, are ours and libc's. Otherwise the
// library may mean another function than the one that our wrapper leads to.
static void *sole_definition(const struct link_map *first, const char *name)
{
    void *found = NULL;
    for (const struct link_map *map = first; map; map = map->l_next) {
        struct linkage module = linkage_of(map);
        const Elf64_Sym *function = linkage_find(&module, name);
        if (function && !linkage_is_libc(&module) && !linkage_is_hpcrun(&module))
            return NULL;
        found = found ? found : linkage_address(&module, function);
    }
    return found;
}

// Whether the import is one that we wrap, and goes to libc, or will at its first call.
static bool bypasses_us(const struct importer *importer, const char *name, void *now)
{
    if (!own_definition(name))
        return false;
    for (const struct link_map *map = importer->first; map; map = map->l_next) {
        struct linkage module = linkage_of(map);
        if (linkage_is_libc(&module) && linkage_find(&module, name) &&
            (linkage_holds(&module, now) || linkage_holds(&importer->module, now)))
            return true;
    }
    return false;
}

static void *choose_wrapper(const char *name, void *now, void *importer)
{
    return bypasses_us(importer, name, now) ? sole_definition(_r_debug.r_map, name) : NULL;
}

static const struct link_map *module_at(const void *code)
{
    struct image image;
    if (!image_find((uintptr_t)code, 0, &image))
        return NULL;
    const struct link_map *map = _r_debug.r_map;
    while (map && map->l_addr != image.bias)
        map = map->l_next;
    return map;
}

// The compiler's start-up code has every library import this, and never lazily. It is wrapped only
// so that the import tells whether the library finds us before libc.
EXPORT void __cxa_finalize(void *library);
void __cxa_finalize(void *library)
{
    NEXT(__cxa_finalize)(library);
}

static void *look_for_marker(const char *name, void *now, void *finds_us)
{
    (void)name;
    *(bool *)finds_us |= now == __cxa_finalize;
    return NULL;
}

// A preload's constructor runs after those of the program's libraries. But the start-up code of
// each library first calls this hook of gprof's, if anything defines it.
EXPORT void __gmon_start__(void)
{
    process_start();
    void *caller = __builtin_return_address(0);
    const struct link_map *map =
        process_id && !image_is_permanent((uintptr_t)caller) ? module_at(caller) : NULL;
    if (map) {
        struct importer importer = {linkage_of(map), _r_debug.r_map};
        bool finds_us = false;
        linkage_rebind(&importer.module, look_for_marker, &finds_us);
        if (!finds_us)
            linkage_rebind(&importer.module, choose_wrapper, &importer);
        SOURCES_CALL(library_loaded, map);
    }
}

// `detail` is the other libc's __errno_location.
static long run_for_other_libc(const struct relay *relay, const long *arguments)
{
    int *theirs = ((int *(*)(void))relay->detail)(), ours = errno;
    errno = *theirs;
    long result = relay_call(relay, arguments);
    *theirs = errno;
    errno = ours;
    return result;
}

static long run_pthread_create(const struct relay *relay, const long *a)
{
    return create_pthread_by((void *)relay->target, (void *)a[0], (void *)a[1], (void *)a[2],
                             (void *)a[3]);
}

static long run_thrd_create(const struct relay *relay, const long *a)
{
    return create_c11_thread_by((void *)relay->target, (void *)a[0], (void *)a[1], (void *)a[2]);
}

static void *choose_relay(const char *name, void *now, void *argument)
{
    const struct importer *importer = argument;
    void *theirs = bypasses_us(importer, name, now) ? sole_definition(importer->first, name) : NULL;
    bool is_posix = strcmp(name, "pthread_create") == 0;
    if (theirs && (is_posix || strcmp(name, "thrd_create") == 0)) {
        void *key_create = sole_definition(importer->first, "pthread_key_create");
        void *key_delete = sole_definition(importer->first, "pthread_key_delete");
        if (!key_create || !key_delete)
            return NULL;
        threads_serve_libc(key_create, key_delete);
        return relay_make(
            (struct relay){is_posix ? run_pthread_create : run_thrd_create, theirs, 0});
    }
    void *their_errno = theirs && name_is_listed(name, stateless)
                            ? sole_definition(importer->first, "__errno_location")
                            : NULL;
    return their_errno ? relay_make((struct relay){run_for_other_libc, own_definition(name),
                                                   (long)their_errno})
                       : NULL;
}

// A callback of dl_iterate_phdr, during which no module comes or goes.
static int relay_namespace(struct dl_phdr_info *info, size_t size, void *handle)
{
    (void)info, (void)size;
    struct importer importer = {.first = handle};
    while (importer.first->l_prev)
        importer.first = importer.first->l_prev;
    for (const struct link_map *map = handle; map; map = map->l_next) {
        importer.module = linkage_of(map);
        if (!linkage_is_libc(&importer.module))
            linkage_rebind(&importer.module, choose_relay, &importer);
    }
    return 1;
}

// The loader expands $ORIGIN and searches RUNPATH for the module that has called it.
__attribute__((noinline)) static bool depends_on_caller(const char *file, const void *caller)
{
    const struct link_map *map = module_at(caller);
    return !file || strchr(file, '$') ||
           (!strchr(file, '/') && (!map || linkage_of(map).has_search_path));
}

EXPORT void *dlmopen(Lmid_t space, const char *file, int flags)
{
    if (space == LM_ID_BASE || !process_id || thread_is_inside() ||
        depends_on_caller(file, __builtin_return_address(0)))
        return NEXT(dlmopen)(space, file, flags); // As a jump, this keeps the caller.
    void *handle = NEXT(dlmopen)(space, file, flags);
    if (handle)
        dl_iterate_phdr(relay_namespace, handle);
    return handle;
}
