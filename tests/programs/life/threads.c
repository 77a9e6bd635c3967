// Threads of every kind and number.
#include "scenario.h"

#include <execinfo.h>
#include <limits.h>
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

PLAY(SCENARIO(creator), SCENARIO(tiny_stack), SCENARIO(cancelled), SCENARIO(thousand_live),
     SCENARIO(many_short), SCENARIO(leaves))
