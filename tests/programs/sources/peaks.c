// peaks SCENARIO: memory whose peak is known.
#include "known.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MIB = 1 << 20, THREADS = 4, SMALL_BLOCKS = 20000 };

#define ALLOCATOR(name)                                                                            \
    KEPT static void *name(size_t size)                                                            \
    {                                                                                              \
        return memset(malloc(size), 1, size);                                                      \
    }
ALLOCATOR(before_the_peak)
ALLOCATOR(churns)
ALLOCATOR(stays)
ALLOCATOR(makes_the_peak)
ALLOCATOR(after_the_peak)

#define MAPPER(name, protection, flags)                                                            \
    KEPT static char *name(size_t size)                                                            \
    {                                                                                              \
        char *start = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | (flags), -1, 0);  \
        CHECK(start != MAP_FAILED);                                                                \
        return start;                                                                              \
    }
MAPPER(maps, PROT_READ | PROT_WRITE, 0)
MAPPER(maps_briefly, PROT_READ | PROT_WRITE, 0)
MAPPER(reserves, PROT_NONE, 0)
MAPPER(reserves_too, PROT_READ | PROT_WRITE, MAP_NORESERVE)

KEPT static void remaps(void *start)
{
    CHECK(mremap(start, MIB, 3 * MIB, MREMAP_MAYMOVE) != MAP_FAILED);
}

static void blocks(void)
{
    free(before_the_peak(30 * MIB));
    for (int i = 0; i < 200; i++)
        free(churns(MIB));
    stays(8 * MIB);
    free(makes_the_peak(40 * MIB));
    after_the_peak(20 * MIB);
}

static void mappings(void)
{
    munmap(maps_briefly(4 * MIB), 4 * MIB);
    reserves(64 * MIB);
    reserves_too(64 * MIB);
    remaps(maps_briefly(MIB));
    char *start = maps(16 * MIB);
    munmap(start + 4 * MIB, 2 * MIB);
    munmap(start + 15 * MIB, MIB);
    free(makes_the_peak(8 * MIB));
    munmap(start, 4 * MIB);
}

// Only what is touched counts, whether it is unmapped or kept to the end.
static void reservations(bool unmaps)
{
    char *start = reserves_too((size_t)1024 * MIB);
    CHECK(madvise(start, (size_t)1024 * MIB, MADV_NOHUGEPAGE) == 0 || errno == EINVAL);
    memset(start, 1, 2 * MIB);
    munmap(start, 4 * MIB);
    stays(8 * MIB);
    memset(start + 500 * MIB, 1, 40 * MIB);
    if (unmaps)
        munmap(start + 4 * MIB, (size_t)1020 * MIB);
}

static void *inherited_block, *inherited_mapping;

static void release_in_child(void)
{
    free(inherited_block);
    if (inherited_mapping)
        munmap(inherited_mapping, MIB);
}

// This runs before any constructor, so the handler runs before hpcrun's.
static void register_first(void)
{
    pthread_atfork(NULL, NULL, release_in_child);
}
__attribute__((section(".preinit_array"), used)) static void (*const first)(void) = register_first;

static void *map_for_ever(void *unused)
{
    for (;;)
        munmap(reserves_too(MIB), MIB);
    return unused;
}

static void forks(void)
{
    inherited_block = stays(MIB);
    inherited_mapping = maps(MIB);
    pthread_t id;
    pthread_create(&id, NULL, map_for_ever, NULL);
    for (int i = 0, status; i < 100; i++) {
        if (fork() == 0)
            _exit(0);
        CHECK(wait(&status) > 0 && status == 0);
    }
}

static void *hold_small_blocks(void *barrier)
{
    void **list = NULL;
    for (int i = 0; i < SMALL_BLOCKS; i++) {
        free(churns(64));
        void **block = makes_the_peak(100);
        *block = list;
        list = block;
    }
    pthread_barrier_wait(barrier);
    for (void **next; list; list = next) {
        next = *list;
        free(list);
    }
    return NULL;
}

static void threads(void)
{
    pthread_barrier_t barrier;
    pthread_t ids[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&ids[i], NULL, hold_small_blocks, &barrier);
    for (int i = 0; i < THREADS; i++)
        pthread_join(ids[i], NULL);
}

// Ends as the OOM killer would end it.
static void die_after(size_t first, size_t each)
{
    stays(first);
    for (int step = 0; step < 40; step++) {
        makes_the_peak(each);
        usleep(25000);
    }
    usleep(60000);
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    const char *scenario = argc > 1 ? argv[1] : "";
    if (strcmp(scenario, "blocks") == 0)
        blocks();
    if (strcmp(scenario, "mappings") == 0)
        mappings();
    if (strcmp(scenario, "reservations") == 0)
        reservations(argc > 2);
    if (strcmp(scenario, "forks") == 0)
        forks();
    if (strcmp(scenario, "threads") == 0)
        threads();
    if (strcmp(scenario, "grows") == 0)
        die_after(MIB, 2 * MIB);
    if (strcmp(scenario, "level") == 0)
        die_after(40 * MIB, 100000);
    if (strcmp(scenario, "exec") == 0 && stays(40 * MIB))
        execlp("true", "true", NULL);
    return 0;
}
