// odd_waits MODE: waits for a mutex that are hard to charge. Each long one takes 50 ms at least.
#include "known.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HOLD_US = 50000 };

static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER, second = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int is_done;
static sigjmp_buf way_out;

// glibc's mutex is 1 after a successful try, and 2 once a thread sleeps for it.
static void keep_while_awaited(pthread_mutex_t *mutex)
{
    while (__atomic_load_n(&mutex->__data.__lock, __ATOMIC_RELAXED) != 2)
        usleep(500);
    usleep(HOLD_US);
}

KEPT static void holds_briefly(void)
{
    pthread_mutex_lock(&first);
    pthread_mutex_unlock(&first);
}

KEPT static void holds_long(void)
{
    while (pthread_mutex_trylock(&first))
        continue;
    keep_while_awaited(&first);
    pthread_mutex_unlock(&first);
}

static void *hammer(void *unused)
{
    while (!is_done)
        holds_briefly();
    return unused;
}

static void amid_brief_waits(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, hammer, NULL);
    for (int i = 1; i < 600000; i++)
        i % 200000 ? holds_briefly() : holds_long();
    is_done = 1;
    pthread_join(thread, NULL);
}

KEPT static void takes_it_again(pthread_mutex_t *mutex)
{
    if (pthread_mutex_lock(mutex) == 0)
        CHECK(pthread_mutex_unlock(mutex) == 0);
}

static void *awaits(void *mutex)
{
    takes_it_again(mutex);
    return NULL;
}

KEPT static void holds_outermost(pthread_mutex_t *mutex, int is_awaited)
{
    pthread_t thread;
    if (pthread_mutex_lock(mutex) != 0) // A priority ceiling needs privileges.
        return;
    if (is_awaited) {
        pthread_create(&thread, NULL, awaits, mutex);
        keep_while_awaited(mutex);
    }
    takes_it_again(mutex);
    pthread_mutex_unlock(mutex);
    if (is_awaited)
        pthread_join(thread, NULL);
}

// Only the first of these mutexes is waited for, once.
static void recursively(void)
{
    const int protocols[] = {PTHREAD_PRIO_NONE, PTHREAD_PRIO_INHERIT, PTHREAD_PRIO_PROTECT,
                             PTHREAD_PRIO_NONE};
    static pthread_mutex_t mutexes[4];
    for (int i = 0; i < 4; i++) {
        pthread_mutexattr_t attributes;
        pthread_mutexattr_init(&attributes);
        pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
        pthread_mutexattr_setprotocol(&attributes, protocols[i]);
        pthread_mutexattr_setrobust(&attributes,
                                    i == 3 ? PTHREAD_MUTEX_ROBUST : PTHREAD_MUTEX_STALLED);
        if (pthread_mutex_init(&mutexes[i], &attributes) == 0)
            holds_outermost(&mutexes[i], i == 0);
    }
}

// Whichever of two threads has the lock first keeps it for long. The other ends soon after.
static void *takes_turn(void *unused)
{
    pthread_mutex_lock(&first);
    if (!is_done++) {
        keep_while_awaited(&first);
        usleep(8 * HOLD_US);
    }
    pthread_mutex_unlock(&first);
    usleep(HOLD_US);
    return unused;
}

static void unfairly(void)
{
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, takes_turn, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

static void jump(int number)
{
    siglongjmp(way_out, number);
}

KEPT static void *gives_up(void *unused)
{
    // NOLINTNEXTLINE(cert-pos47-c): nothing else cancels a wait for a mutex.
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    if (!sigsetjmp(way_out, 1))
        pthread_mutex_lock(&first);
    pthread_mutex_lock(&second);
    return unused;
}

// Prints for how many microseconds the wait for `first` can have lasted. That lock is held longer.
KEPT static void outlasts_waiter(int by_jump)
{
    pthread_t thread;
    signal(SIGUSR1, jump);
    pthread_mutex_lock(&first);
    pthread_mutex_lock(&second);
    double start = seconds_on(CLOCK_MONOTONIC);
    pthread_create(&thread, NULL, gives_up, NULL);
    keep_while_awaited(&first);
    if (by_jump) {
        pthread_kill(thread, SIGUSR1);
        while (__atomic_load_n(&second.__data.__lock, __ATOMIC_RELAXED) != 2)
            usleep(500);
    } else {
        pthread_cancel(thread);
        pthread_join(thread, NULL);
    }
    printf("%.0f\n", (seconds_on(CLOCK_MONOTONIC) - start) * 1e6);
    usleep(HOLD_US);
    pthread_mutex_unlock(&second);
    pthread_mutex_unlock(&first);
    if (by_jump)
        pthread_join(thread, NULL);
}

KEPT static void waits_for_child(pthread_mutex_t *shared, const struct timespec *end)
{
    if (pthread_mutex_timedlock(shared, end) == 0)
        pthread_mutex_unlock(shared);
}

KEPT static void takes_it_next(pthread_mutex_t *shared)
{
    pthread_mutex_lock(shared);
    pthread_mutex_unlock(shared);
}

static pthread_mutex_t *shared_mutex(void)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutex_t *shared =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pthread_mutex_init(shared, &attributes);
    return shared;
}

// One wait times out, so that its time is still uncharged when this process takes the lock.
static void beside_other_process(int hangs)
{
    pthread_mutex_t *shared = shared_mutex();
    _Atomic int *step = (_Atomic int *)(shared + 1);
    if (fork() == 0) {
        pthread_mutex_lock(shared);
        *step = 1;
        if (hangs) {
            keep_while_awaited(shared);
            kill(getppid(), SIGKILL);
        }
        while (!hangs && *step != 2)
            usleep(500);
        _exit(hangs ? 0 : pthread_mutex_unlock(shared));
    }
    while (*step != 1)
        usleep(500);
    // Long enough for a finding, however slow the rest is.
    double start = seconds_on(CLOCK_MONOTONIC),
           end = seconds_on(CLOCK_REALTIME) + (hangs ? 60 : .5);
    waits_for_child(shared,
                    &(struct timespec){(time_t)end, (long)((end - (double)(time_t)end) * 1e9)});
    printf("%.0f\n", (seconds_on(CLOCK_MONOTONIC) - start) * 1e6);
    *step = 2;
    wait(NULL);
    takes_it_next(shared);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    if (strcmp(argv[1], "brief") == 0)
        amid_brief_waits();
    else if (strcmp(argv[1], "recursive") == 0)
        recursively();
    else if (strcmp(argv[1], "unfair") == 0)
        unfairly();
    else if (strcmp(argv[1], "longjmp") == 0 || strcmp(argv[1], "cancel") == 0)
        outlasts_waiter(strcmp(argv[1], "longjmp") == 0);
    else
        beside_other_process(strcmp(argv[1], "hang") == 0);
    return 0;
}
