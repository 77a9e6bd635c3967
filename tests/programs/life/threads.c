// Threads of every kind and number.
#include "libcommon/primitives/raw_syscall.h"
#include "scenario.h"

#include <execinfo.h>
#include <limits.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <threads.h>

WORKER(in_thread)
WORKER(in_c11_thread)
WORKER(in_destructor)

static pthread_barrier_t barrier;

static void *work(void *unused)
{
    in_thread(40);
    return unused;
}

static int work_in_c11(void *unused)
{
    (void)unused;
    in_c11_thread(40);
    return -7;
}

NAMED static void creator(void)
{
    thrd_t thread;
    int result;
    pthread_join(start_thread(work), NULL);
    REQUIRE(thrd_create(&thread, work_in_c11, NULL) == thrd_success);
    thrd_join(thread, &result);
    printf("result %d\n", result);
}

// Leaves less of its stack than a signal's frame takes.
static void *fill_stack(void *low)
{
    size_t room = (char *)__builtin_frame_address(0) - (char *)low;
    volatile char filler[room - 1024];
    filler[0] = 0;
    in_thread(40);
    return filler[0] ? low : NULL;
}

static void *find_and_fill_stack(void *unused)
{
    pthread_attr_t attributes;
    void *low = unused;
    size_t size;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &low, &size);
    printf("stack %zu\n", size);
    in_thread(0); // Binding a symbol takes more stack than will be left.
    return fill_stack(low);
}

static void tiny_stack(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
    REQUIRE(pthread_create(&thread, &attributes, find_and_fill_stack, NULL) == 0);
    pthread_join(thread, NULL);
}

static void *work_until_cancelled(void *is_asynchronous)
{
    in_thread(1);
    if (is_asynchronous)
        pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL); // NOLINT(bugprone-*)
    for (;;)
        if (!is_asynchronous)
            sleep(100);
    return NULL;
}

static void cancelled(void)
{
    for (int i = 0; i < 40; i++) {
        pthread_t thread;
        void *result;
        pthread_create(&thread, NULL, work_until_cancelled, i % 2 ? &thread : NULL);
        usleep(1200);
        pthread_cancel(thread);
        pthread_join(thread, &result);
        REQUIRE(result == PTHREAD_CANCELED);
    }
}

static void *work_and_meet(void *unused)
{
    in_thread(0.4);
    pthread_barrier_wait(&barrier);
    return unused;
}

static void thousand_live(void)
{
    enum { COUNT = 1000 };
    static pthread_t threads[COUNT];
    REQUIRE(setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, 3}) == 0);
    pthread_barrier_init(&barrier, NULL, COUNT);
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 128 * 1024);
    pthread_setattr_default_np(&small);
    for (int i = 0; i < COUNT; i++)
        threads[i] = start_thread(work_and_meet);
    for (int i = 0; i < COUNT; i++)
        pthread_join(threads[i], NULL);
}

static void *work_briefly(void *unused)
{
    in_thread(0.05);
    return unused;
}

// COUNT [AT_ONCE]. On a busy machine each round waits milliseconds for a CPU.
static void many_short(void)
{
    int at_once = arguments[3] ? atoi(arguments[3]) : 1;
    pthread_t threads[at_once];
    for (int left = atoi(arguments[2]); left > 0; left -= at_once) {
        for (int i = 0; i < at_once; i++)
            threads[i] = start_thread(work_briefly);
        for (int i = 0; i < at_once; i++)
            pthread_join(threads[i], NULL);
    }
}

static void destroy(void *unused)
{
    (void)unused;
    in_destructor(40);
}

static void *leave_with_data(void *unused)
{
    pthread_key_t key;
    void *frames[16];
    pthread_key_create(&key, destroy);
    pthread_setspecific(key, &key);
    printf("frames %d\n", backtrace(frames, 16));
    pthread_exit(unused);
}

static void leaves(void)
{
    pthread_join(start_thread(leave_with_data), NULL);
}

static sem_t notified;

static void work_when_notified(union sigval value)
{
    in_thread(value.sival_int);
    sem_post(&notified);
}

static void notifications(void)
{
    timer_t timer;
    struct sigevent notice = {.sigev_notify = SIGEV_THREAD,
                              .sigev_notify_function = work_when_notified,
                              .sigev_value.sival_int = 30};
    REQUIRE(sem_init(&notified, 0, 0) == 0 && timer_create(CLOCK_MONOTONIC, &notice, &timer) == 0);
    for (int i = 0; i < 2; i++) {
        timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL);
        sem_wait(&notified);
    }
}

static volatile bool clone_has_ended;

// It shares its creator's thread-local storage, and so calls nothing that needs its own.
static int work_in_clone(void *unused)
{
    (void)unused;
    spin(300);
    clone_has_ended = true;
    return 0;
}

static void raw_clone(void)
{
    static _Alignas(16) char stack[1 << 16];
    REQUIRE(clone(work_in_clone, stack + sizeof stack,
                  CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD, NULL) > 0);
    in_thread(30);
    while (!clone_has_ended)
        usleep(1000);
}

static void blocks_unseen(void)
{
    in_thread(30);
    RAW_SYSCALL(rt_sigprocmask, SIG_BLOCK, &(uint64_t){UINT64_MAX}, NULL, sizeof(uint64_t));
    in_thread(300);
}

static void *work_and_stay(void *unused)
{
    in_thread(40);
    sem_post(&notified);
    pause();
    return unused;
}

static void outlived(void)
{
    sem_init(&notified, 0, 0);
    start_thread(work_and_stay);
    sem_wait(&notified);
    in_destructor(100);
}

static void killed(void)
{
    in_thread(190);
    raise(SIGKILL);
}

PLAY(SCENARIO(killed), SCENARIO(notifications), SCENARIO(raw_clone), SCENARIO(blocks_unseen),
     SCENARIO(outlived), SCENARIO(creator), SCENARIO(tiny_stack), SCENARIO(cancelled),
     SCENARIO(thousand_live), SCENARIO(many_short), SCENARIO(leaves))
