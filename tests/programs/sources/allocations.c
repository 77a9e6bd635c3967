// Each by_* function allocates 4096 bytes twice and frees them once. The argument chooses more.
#include "known.h"

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 4096, THREADS = 4, HANDED_OVER = 20000 };

static void *volatile kept;

static void *through_posix_memalign(void)
{
    void *block;
    return posix_memalign(&block, 256, SIZE) ? NULL : block;
}

#define EACH_ALLOCATOR(DO)                                                                         \
    DO(by_malloc, malloc(SIZE))                                                                    \
    DO(by_calloc, calloc(SIZE / 8, 8))                                                             \
    DO(by_realloc, realloc(NULL, SIZE))                                                            \
    DO(by_reallocarray, reallocarray(NULL, SIZE / 8, 8))                                           \
    DO(by_memalign, memalign(64, SIZE))                                                            \
    DO(by_aligned_alloc, aligned_alloc(64, SIZE))                                                  \
    DO(by_posix_memalign, through_posix_memalign())                                                \
    DO(by_valloc, valloc(SIZE))                                                                    \
    DO(by_pvalloc, pvalloc(SIZE))

#define DEFINE(name, call)                                                                         \
    KEPT static void name(void)                                                                    \
    {                                                                                              \
        free(kept = (call));                                                                       \
        kept = (call);                                                                             \
    }
EACH_ALLOCATOR(DEFINE)

KEPT static void *starts_small(void)
{
    return malloc(100);
}

KEPT static void *grows(void *block)
{
    return realloc(block, 300000);
}

KEPT static void fails_to_grow(void)
{
    volatile size_t huge = PTRDIFF_MAX;
    kept = malloc(77);
    CHECK(!realloc(kept, huge));
    free(kept);
}

static void *blocks[THREADS][HANDED_OVER];
static pthread_barrier_t all_allocated;

KEPT static void *hands_over(void *argument)
{
    uintptr_t self = (uintptr_t)argument;
    for (int i = 0; i < HANDED_OVER; i++)
        blocks[self][i] = malloc(24);
    pthread_barrier_wait(&all_allocated);
    for (int i = 0; i < HANDED_OVER; i += 4)
        free(blocks[(self + 1) % THREADS][i]);
    return NULL;
}

// A quarter is freed by a running thread and a quarter after the allocating one has ended.
static void run_threads(void)
{
    pthread_t ids[THREADS];
    pthread_barrier_init(&all_allocated, NULL, THREADS);
    for (uintptr_t t = 0; t < THREADS; t++)
        pthread_create(&ids[t], NULL, hands_over, (void *)t);
    for (int t = 0; t < THREADS; t++)
        pthread_join(ids[t], NULL);
    for (int t = 0; t < THREADS; t++)
        for (int i = 1; i < HANDED_OVER; i += 4)
            free(blocks[t][i]);
}

KEPT static void in_child(void)
{
    free(kept);
    kept = malloc(555);
}

int main(int argc, char **argv)
{
    const char *more = argc > 1 ? argv[1] : "";
#define CALL(name, call) name();
    EACH_ALLOCATOR(CALL)
    fails_to_grow();
    kept = grows(starts_small());
    if (strcmp(more, "threads") == 0)
        run_threads();
    if (strcmp(more, "kill") == 0)
        raise(SIGKILL);
    if (strcmp(more, "fork") == 0 && fork() == 0)
        in_child();
    wait(NULL);
    return 0;
}
