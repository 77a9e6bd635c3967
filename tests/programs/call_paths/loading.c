// Loads and unloads the libraries in the current folder.
#include "work.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdatomic.h>
#include <sys/resource.h>

static void *must(void *result)
{
    if (!result) {
        fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
    return result;
}

static void *load(const char *path)
{
    return must(dlopen(path, RTLD_NOW));
}

FRAME void *use(void *library, double ms)
{
    void (*run)(double) = must(dlsym(library, "run"));
    run(ms);
    return library;
}

// 30% in the first library and 70% in the second, at one address.
FRAME void take_turns(int (*unload)(void *))
{
    void *address = NULL;
    for (int turn = 0; turn < 4; turn++) {
        void *library =
            use(load(turn % 2 ? "./libother.so" : "./libfirst.so"), turn % 2 ? 140 : 60);
        if (turn == 3 && address == dlsym(library, "run"))
            puts("same address");
        address = dlsym(library, "run");
        unload(library);
    }
}

FRAME void reusing_addresses(void)
{
    take_turns(dlclose);
}

FRAME void closing_behind_our_back(void)
{
    take_turns(must(dlsym(load("libc.so.6"), "dlclose")));
}

FRAME void after_constructor(void)
{
    dlclose(use(*(void **)must(dlsym(RTLD_DEFAULT, "early_library")), 90));
    use(load("./libother.so"), 210);
}

FRAME void in_namespace(void)
{
    use(must(dlmopen(LM_ID_NEWLM, "./libfirst.so", RTLD_NOW)), 100);
}

FRAME void deleted(void)
{
    void *library = load("./libfirst.so");
    unlink("libfirst.so");
    use(library, 100);
}

// The path leads to the second library while the first still runs, and then the second is loaded by
// it.
FRAME void replaced(void)
{
    void *library = load("./libfirst.so");
    rename("libother.so", "libfirst.so");
    dlclose(use(library, 90));
    use(load("./libfirst.so"), 210);
}

FRAME void after_chdir(void)
{
    void *library = load("./libfirst.so");
    if (chdir("/") == 0)
        use(library, 100);
}

FRAME void by_runpath(void)
{
    void *(*open_neighbour)(void) = must(dlsym(load("./libopener.so"), "open_neighbour"));
    use(must(open_neighbour()), 100);
}

FRAME void in_vdso(void)
{
    struct timespec now;
    FOR_MS(100)
    for (int i = 0; i < 10000; i++)
        clock_gettime(CLOCK_MONOTONIC, &now);
}

FRAME void without_descriptors(void)
{
    void *library = load("./libfirst.so");
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, 32});
    while (dup(0) >= 0)
        ;
    use(library, 100);
    in_vdso();
}

static long cycle(int count)
{
    for (int i = 0; i < count; i++)
        dlclose(use(load(i % 2 ? "./libother.so" : "./libfirst.so"), 0.001));
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

FRAME void many_cycles(void)
{
    long before = cycle(2000);
    printf("%ld\n", cycle(8000) - before);
}

static atomic_bool storm_is_over;

static int visit(struct dl_phdr_info *info, size_t size, void *count)
{
    (void)info, (void)size;
    return ++*(int *)count < 0;
}

FRAME void *load_repeatedly(void *path)
{
    while (!storm_is_over)
        dlclose(use(load(path), 0.001));
    return NULL;
}

FRAME void *look_around(void *unused)
{
    for (void *frames[20]; !storm_is_over;) {
        int count = 0;
        dl_iterate_phdr(visit, &count);
        void *volatile block = malloc(count * 1000L);
        free(block);
        if (backtrace(frames, 20) < 2)
            abort();
    }
    return unused;
}

FRAME void storm(void)
{
    void *thrower = load("./libthrower.so");
    int (*throw_and_catch)(void) = must(dlsym(thrower, "throw_and_catch"));
    const char *(*unwinder_in_use)(void) = must(dlsym(thrower, "unwinder_in_use"));
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, load_repeatedly, "./libfirst.so");
    pthread_create(&threads[1], NULL, load_repeatedly, "./libother.so");
    pthread_create(&threads[2], NULL, look_around, NULL);
    FOR_MS(100)
    if (!throw_and_catch())
        abort();
    storm_is_over = true;
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    puts(unwinder_in_use());
}

PLAY(SCENARIO(reusing_addresses), SCENARIO(closing_behind_our_back), SCENARIO(after_constructor),
     SCENARIO(in_namespace), SCENARIO(deleted), SCENARIO(replaced), SCENARIO(after_chdir),
     SCENARIO(by_runpath), SCENARIO(in_vdso), SCENARIO(without_descriptors), SCENARIO(many_cycles),
     SCENARIO(storm))
