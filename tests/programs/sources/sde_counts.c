// Usage: sde_counts THREADS [fork|pause]
// Each thread adds 3000 to four software-defined counters in heavy() and 1000 in light(), at an
// even pace. One of them is read by a slow callback, and one by a callback that takes a lock which
// a lone thread holds throughout.
#include "known.h"

#include <pthread.h>
#include <sde_lib.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Atomic long long steps;
static void *items;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int thread_count;

static long long read_under_lock(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&lock);
    long long value = steps;
    pthread_mutex_unlock(&lock);
    return value;
}

static long long read_slowly(void *unused)
{
    (void)unused;
    usleep(30000);
    return steps;
}

__attribute__((always_inline)) static inline void count(int times)
{
    for (int i = 0; i < times; i++) {
        spin_by_wall_clock(1e-4);
        steps++;
        papi_sde_inc_counter(items, 1);
    }
}

KEPT static void heavy(void)
{
    count(3000);
}

KEPT static void light(void)
{
    count(1000);
}

static void *work(void *unused)
{
    if (thread_count == 1)
        pthread_mutex_lock(&lock);
    heavy();
    light();
    if (thread_count == 1)
        pthread_mutex_unlock(&lock);
    return unused;
}

int main(int argc, char **argv)
{
    papi_handle_t library = papi_sde_init("demo");
    papi_sde_register_counter(library, "steps", PAPI_SDE_RO | PAPI_SDE_DELTA, PAPI_SDE_long_long,
                              &steps);
    papi_sde_create_counter(library, "items", PAPI_SDE_DELTA, &items);
    papi_sde_register_counter_cb(library, "locked", PAPI_SDE_RO | PAPI_SDE_DELTA,
                                 PAPI_SDE_long_long, read_under_lock, NULL);
    papi_sde_register_counter_cb(library, "slow", PAPI_SDE_RO | PAPI_SDE_DELTA, PAPI_SDE_long_long,
                                 read_slowly, NULL);
    pthread_t ids[8];
    thread_count = (int)strtol(argv[1], NULL, 10);
    for (int i = 0; i < thread_count; i++)
        pthread_create(&ids[i], NULL, work, NULL);
    for (int i = 0; i < thread_count; i++)
        pthread_join(ids[i], NULL);
    if (argc > 2 && strcmp(argv[2], "pause") == 0) {
        light();
        hpctoolkit_sampling_stop();
        heavy();
        hpctoolkit_sampling_start();
        light();
    } else if (argc > 2 && fork() == 0) {
        light();
    }
    wait(NULL);
    return 0;
}
