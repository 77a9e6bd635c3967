// Does one thing many times, at the bottom of random call paths 4 to 16 calls deep.
//
//   churn ACTION COUNT [LIVE [THREADS]]
//
// The actions are in the table below.
// Under `malloc`, each thread keeps LIVE blocks (default 1000) and replaces a random one each time.
#include "functions.h"
#include <fcntl.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { PATHS = 1024, PAGE = 4096, PAGES = 4096, MAX_THREADS = 64 };

struct worker {
    uint64_t random;
    void **blocks;
    char *pages;
    long done;
};

static void (*action)(struct worker *);
static long count, live;
static int sink;

static uint64_t next(uint64_t number)
{
    return number * 6364136223846793005u + 1442695040888963407u;
}

static void do_malloc(struct worker *worker)
{
    void **block = &worker->blocks[(worker->random >> 20 & 0xffffffff) % live];
    free(*block);
    *block = malloc(24 + 32 * (worker->random >> 17 & 7));
}

static void do_write(struct worker *worker)
{
    if (write(sink, worker, 1) != 1)
        abort();
}

static void do_fault(struct worker *worker)
{
    if (worker->done % PAGES == 0)
        madvise(worker->pages, PAGES * PAGE, MADV_DONTNEED);
    worker->pages[worker->done % PAGES * PAGE] = 1;
}

static void do_block(struct worker *worker)
{
    nanosleep(&(struct timespec){.tv_nsec = 1}, NULL);
    worker->random++;
}

static void do_spin(struct worker *worker)
{
    for (int i = 0; i < 1000; i++)
        worker->random = next(worker->random) ^ worker->random >> 7;
}

static void *do_nothing(void *unused)
{
    return unused;
}

// The least that sampling a thread with a perf event takes.
static void *open_event(void *unused)
{
    struct perf_event_attr attr = {.size = sizeof attr,
                                   .type = PERF_TYPE_SOFTWARE,
                                   .config = PERF_COUNT_SW_TASK_CLOCK,
                                   .sample_period = 3333333,
                                   .exclude_kernel = 1};
    if (close((int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0)) != 0)
        abort();
    return unused;
}

static void run_thread(void *(*routine)(void *))
{
    pthread_t id;
    if (pthread_create(&id, NULL, routine, NULL) != 0 || pthread_join(id, NULL) != 0)
        abort();
}

static void do_thread(struct worker *worker)
{
    (void)worker;
    run_thread(do_nothing);
}

static void do_thread_with_event(struct worker *worker)
{
    (void)worker;
    run_thread(open_event);
}

static const struct {
    const char *name;
    void (*run)(struct worker *);
} actions[] = {{"malloc", do_malloc},
               {"write", do_write},
               {"fault", do_fault},
               {"block", do_block},
               {"spin", do_spin},
               {"thread", do_thread},
               {"thread-with-event", do_thread_with_event}};

typedef long step_fn(int depth, uint64_t place, struct worker *worker);
static step_fn *const steps[256];

#define STEP(n)                                                                                    \
    __attribute__((noinline)) static long step_##n(int depth, uint64_t place, struct worker *w)    \
    {                                                                                              \
        place = next(place + 0x##n);                                                               \
        return (depth ? steps[place >> 56](depth - 1, place, w) : (action(w), 0)) + 1;             \
    }
ALL(STEP)
static step_fn *const steps[256] = {ALL(NAME)};

static void *work(void *unused)
{
    struct worker worker = {.blocks = calloc(live, sizeof(void *)),
                            .pages = aligned_alloc(PAGE, PAGES * PAGE)};
    madvise(worker.pages, PAGES * PAGE, MADV_NOHUGEPAGE);
    for (; worker.done < count; worker.done++) {
        worker.random = next(worker.random);
        uint64_t path = (worker.random >> 52) % PATHS;
        steps[0](2 + (int)(path % 13), path, &worker);
    }
    return unused;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 2 && i < sizeof actions / sizeof *actions; i++)
        if (strcmp(argv[1], actions[i].name) == 0)
            action = actions[i].run;
    live = argc > 3 ? atol(argv[3]) : 1000;
    int threads = argc > 4 ? atoi(argv[4]) : 1;
    if (!action || live < 1 || threads < 1 || threads > MAX_THREADS) {
        fprintf(stderr, "usage: churn ACTION COUNT [LIVE [THREADS]]\n");
        return 2;
    }
    count = atol(argv[2]) / threads;
    sink = open("/dev/null", O_WRONLY);
    pthread_t ids[MAX_THREADS];
    for (int t = 1; t < threads; t++)
        pthread_create(&ids[t], NULL, work, NULL);
    work(NULL);
    for (int t = 1; t < threads; t++)
        pthread_join(ids[t], NULL);
    return 0;
}
