// holders KIND: in each round holds_KIND keeps a lock for 20 ms after a second thread has begun to
// wait for it in waits_KIND. Prints the microseconds of waiting. Compile it with tail calls.
#include "known.h"

#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>

enum { ROUNDS = 5, HOLD_US = 20000 };

static pthread_mutex_t the_mutex = PTHREAD_MUTEX_INITIALIZER, the_robust, *the_heap;
static pthread_rwlock_t the_rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_spinlock_t the_spin;
static mtx_t the_c11;
static omp_lock_t the_omp;
static omp_nest_lock_t the_nested;
static sem_t taken, done;
static _Atomic int is_asking; // A semaphore would let the holder preempt the waiter.
static double waited;

static void keep(void)
{
    sem_post(&taken);
    while (!is_asking)
        usleep(500);
    is_asking = 0;
    usleep(HOLD_US);
}

static void ask(void)
{
    sem_wait(&taken);
    is_asking = 1;
    waited -= seconds_on(CLOCK_MONOTONIC);
}

static void got(void)
{
    waited += seconds_on(CLOCK_MONOTONIC);
}

KEPT static void take_by_helper(void)
{
    CHECK(pthread_mutex_lock(&the_mutex) == 0);
}

KEPT static void release_by_helper(void)
{
    CHECK(pthread_mutex_unlock(&the_mutex) == 0);
}

static const struct timespec never = {.tv_sec = 1L << 40}, past = {0};

// The name, how the holder and the waiter each take the lock, and how both release it.
#define EACH_KIND(DO)                                                                              \
    DO(mutex, pthread_mutex_lock(&the_mutex), pthread_mutex_lock(&the_mutex),                      \
       pthread_mutex_unlock(&the_mutex))                                                           \
    DO(timed, (void)pthread_mutex_trylock(&the_mutex),                                             \
       pthread_mutex_timedlock(&the_mutex, &never), pthread_mutex_unlock(&the_mutex))              \
    DO(robust, pthread_mutex_lock(&the_robust), pthread_mutex_lock(&the_robust),                   \
       pthread_mutex_unlock(&the_robust))                                                          \
    DO(heap, pthread_mutex_lock(the_heap), pthread_mutex_lock(the_heap),                           \
       pthread_mutex_unlock(the_heap))                                                             \
    DO(helpers, take_by_helper(), take_by_helper(), release_by_helper(); __asm__(""))              \
    DO(condition, pthread_mutex_lock(&the_mutex);                                                  \
       pthread_cond_timedwait(&condition, &the_mutex, &past), pthread_mutex_lock(&the_mutex),      \
       pthread_mutex_unlock(&the_mutex))                                                           \
    DO(reader, pthread_rwlock_rdlock(&the_rwlock), pthread_rwlock_wrlock(&the_rwlock),             \
       pthread_rwlock_unlock(&the_rwlock))                                                         \
    DO(writer, pthread_rwlock_wrlock(&the_rwlock), pthread_rwlock_rdlock(&the_rwlock),             \
       pthread_rwlock_unlock(&the_rwlock))                                                         \
    DO(spin, pthread_spin_lock(&the_spin), pthread_spin_lock(&the_spin),                           \
       pthread_spin_unlock(&the_spin))                                                             \
    DO(c11, mtx_lock(&the_c11), mtx_lock(&the_c11), mtx_unlock(&the_c11))                          \
    DO(omp, omp_test_lock(&the_omp), omp_set_lock(&the_omp), omp_unset_lock(&the_omp))             \
    DO(nested, omp_set_nest_lock(&the_nested); omp_set_nest_lock(&the_nested);                     \
       omp_unset_nest_lock(&the_nested), omp_set_nest_lock(&the_nested),                           \
       omp_unset_nest_lock(&the_nested))

#define DEFINE(name, hold, wait, release)                                                          \
    KEPT static void holds_##name(void)                                                            \
    {                                                                                              \
        hold;                                                                                      \
        keep();                                                                                    \
        release;                                                                                   \
    }                                                                                              \
    KEPT static void waits_##name(void)                                                            \
    {                                                                                              \
        ask();                                                                                     \
        wait;                                                                                      \
        got();                                                                                     \
        release;                                                                                   \
    }
EACH_KIND(DEFINE)

KEPT static void holds_critical(void)
{
#pragma omp critical(table)
    keep();
}

KEPT static void waits_critical(void)
{
    ask();
#pragma omp critical(table)
    got();
}

// Neither of these is contention.
KEPT static void holds_nothing(void)
{
    omp_set_lock(&the_omp);
    keep();
    omp_unset_lock(&the_omp);
}

KEPT static void waits_nothing(void)
{
    ask();
    while (!omp_test_lock(&the_omp)) {
        struct timespec soon;
        clock_gettime(CLOCK_REALTIME, &soon);
        soon.tv_nsec = (soon.tv_nsec + 5000000) % 1000000000;
        pthread_mutex_lock(&the_mutex);
        pthread_cond_timedwait(&condition, &the_mutex, &soon);
        pthread_mutex_unlock(&the_mutex);
    }
    omp_unset_lock(&the_omp);
    got();
}

static void run(void (*holds)(void), void (*waits)(void))
{
#pragma omp parallel num_threads(2)
    for (int i = 0; i < ROUNDS; i++) {
        if (omp_get_thread_num() == 0)
            holds(), sem_wait(&done);
        else
            waits(), sem_post(&done);
    }
}

int main(int argc, char **argv)
{
    pthread_mutexattr_t robust;
    pthread_mutexattr_init(&robust);
    pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&the_robust, &robust);
    pthread_mutex_init(the_heap = malloc(sizeof(pthread_mutex_t)), NULL);
    pthread_spin_init(&the_spin, PTHREAD_PROCESS_PRIVATE);
    mtx_init(&the_c11, mtx_plain);
    omp_init_lock(&the_omp);
    omp_init_nest_lock(&the_nested);
    sem_init(&taken, 0, 0), sem_init(&done, 0, 0);
#define RUN(name, ...)                                                                             \
    if (strcmp(argv[i], #name) == 0)                                                               \
        run(holds_##name, waits_##name);
    for (int i = 1; i < argc; i++) {
        waited = 0;
        EACH_KIND(RUN) RUN(critical, 0) RUN(nothing, 0) printf("%s %.0f\n", argv[i], waited * 1e6);
    }
    return 0;
}
