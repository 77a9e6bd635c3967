// mutex_kinds: prints what every kind of mutex answers. Its malloc takes a mutex too.
// mutex_kinds deadlock: two threads wait for each other. mutex_kinds many: contends for many locks.
#include "known.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHOW(call) printf("%s: %d\n", #call, call)

static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER, apples = PTHREAD_MUTEX_INITIALIZER,
                       pears = PTHREAD_MUTEX_INITIALIZER;
static const struct timespec past = {0}, malformed = {.tv_nsec = -1};
static pthread_barrier_t barrier;

void *__libc_malloc(size_t size);

void *malloc(size_t size)
{
    pthread_mutex_lock(&heap_lock);
    void *block = __libc_malloc(size);
    pthread_mutex_unlock(&heap_lock);
    return block;
}

static pthread_mutex_t *make(int type, int robustness, int protocol)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, type);
    pthread_mutexattr_setrobust(&attributes, robustness);
    pthread_mutexattr_setprotocol(&attributes, protocol);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutex_t *mutex =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    SHOW(pthread_mutex_init(mutex, &attributes));
    return mutex;
}

static void *take(void *mutex)
{
    SHOW(pthread_mutex_lock(mutex));
    return NULL;
}

static void *meddle(void *mutex)
{
    SHOW(pthread_mutex_trylock(mutex));
    SHOW(pthread_mutex_timedlock(mutex, &past));
    SHOW(pthread_mutex_timedlock(mutex, &malformed));
    return NULL;
}

static void *allocate(void *unused)
{
    for (int i = 0; i < 100000; i++) {
        void *volatile block = malloc(32);
        free(block);
    }
    return unused;
}

static void in_thread(void *(*routine)(void *), void *argument)
{
    pthread_t thread;
    pthread_create(&thread, NULL, routine, argument);
    pthread_join(thread, NULL);
}

static void try_kind(int type, int robustness, int protocol)
{
    pthread_mutex_t *mutex = make(type, robustness, protocol);
    SHOW(pthread_mutex_clocklock(mutex, CLOCK_THREAD_CPUTIME_ID, &past));
    SHOW(pthread_mutex_lock(mutex));
    in_thread(meddle, mutex);
    if (type != PTHREAD_MUTEX_NORMAL) {
        SHOW(pthread_mutex_lock(mutex));
        SHOW(pthread_mutex_unlock(mutex));
    }
    SHOW(pthread_mutex_unlock(mutex));
    if (robustness == PTHREAD_MUTEX_ROBUST) {
        in_thread(take, mutex);
        SHOW(pthread_mutex_lock(mutex));
        SHOW(pthread_mutex_unlock(mutex));
        SHOW(pthread_mutex_lock(mutex));
        SHOW(pthread_mutex_timedlock(mutex, &past));
    }
}

static void hold_across_fork(void)
{
    pthread_mutex_t *shared = make(PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_STALLED, PTHREAD_PRIO_NONE);
    pthread_mutex_lock(shared);
    pthread_mutex_lock(&apples);
    fflush(stdout);
    if (fork() == 0) {
        SHOW(pthread_mutex_unlock(&apples));
        SHOW(pthread_mutex_lock(&apples));
        SHOW(pthread_mutex_lock(shared));
        exit(0);
    }
    usleep(50000);
    pthread_mutex_unlock(shared);
    wait(NULL);
}

KEPT static void *takes_pears_first(void *unused)
{
    pthread_mutex_lock(&pears);
    pthread_barrier_wait(&barrier);
    pthread_mutex_lock(&apples);
    return unused;
}

KEPT static void *takes_apples_first(void *unused)
{
    pthread_mutex_lock(&apples);
    pthread_barrier_wait(&barrier);
    pthread_mutex_lock(&pears);
    return unused;
}

static void deadlock(void)
{
    pthread_t thread;
    pthread_barrier_init(&barrier, NULL, 3);
    pthread_create(&thread, NULL, takes_apples_first, NULL);
    pthread_create(&thread, NULL, takes_pears_first, NULL);
    pthread_barrier_wait(&barrier);
    // glibc's mutex is 2 once a thread sleeps for it.
    while (__atomic_load_n(&apples.__data.__lock, __ATOMIC_RELAXED) != 2 ||
           __atomic_load_n(&pears.__data.__lock, __ATOMIC_RELAXED) != 2)
        usleep(500);
    usleep(500000);
    raise(SIGKILL);
}

// A timed wait for a mutex that the thread holds itself is a wait like any other.
static void wait_for_many(void)
{
    enum { COUNT = 20000 };
    pthread_mutex_t *mutexes = calloc(COUNT, sizeof(pthread_mutex_t));
    for (int i = 0; i < COUNT; i++) {
        pthread_mutex_lock(&mutexes[i]);
        CHECK(pthread_mutex_timedlock(&mutexes[i], &(struct timespec){.tv_sec = -1}) != 0);
        pthread_mutex_unlock(&mutexes[i]);
    }
    free(mutexes);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        strcmp(argv[1], "deadlock") == 0 ? deadlock() : wait_for_many();
        return 0;
    }
    const int types[] = {PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_RECURSIVE, PTHREAD_MUTEX_ERRORCHECK};
    for (int i = 0; i < 3; i++) {
        try_kind(types[i], PTHREAD_MUTEX_STALLED, PTHREAD_PRIO_NONE);
        try_kind(types[i], PTHREAD_MUTEX_ROBUST, PTHREAD_PRIO_NONE);
        try_kind(types[i], PTHREAD_MUTEX_STALLED, PTHREAD_PRIO_INHERIT);
    }
    pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
    SHOW(pthread_rwlock_timedrdlock(&rwlock, &malformed));
    SHOW(pthread_rwlock_wrlock(&rwlock));
    SHOW(pthread_rwlock_rdlock(&rwlock));
    hold_across_fork();
    pthread_t other;
    pthread_create(&other, NULL, allocate, NULL);
    allocate(NULL);
    return pthread_join(other, NULL);
}
