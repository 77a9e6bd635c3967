// Usage: workloads STEP...
// Runs steps whose page faults, time and bytes are known.
#include "known.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static char *fresh_pages(size_t count)
{
    return mmap(NULL, count * getpagesize(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                -1, 0);
}

#define TOUCHES(name, count)                                                                       \
    KEPT static void name(void)                                                                    \
    {                                                                                              \
        volatile char *pages = fresh_pages(count);                                                 \
        for (size_t i = 0; i < (count); i++)                                                       \
            pages[i * getpagesize()] = 1;                                                          \
    }
TOUCHES(touch_3000, 3000)
TOUCHES(touch_1000, 1000)
TOUCHES(touch_10, 10)

static void *short_thread(void *unused)
{
    touch_10();
    return unused;
}

static void short_threads(void)
{
    for (int i = 0; i < 1000; i++) {
        pthread_t id;
        CHECK(pthread_create(&id, NULL, short_thread, NULL) == 0 && pthread_join(id, NULL) == 0);
    }
}

KEPT static void spin_300ms(void)
{
    spin(0.3);
}

KEPT static void spin_100ms(void)
{
    spin(0.1);
}

// Raw, so that no wrapper can hide an interruption.
KEPT static void sleep_200ms(void)
{
    for (int i = 0; i < 10; i++)
        CHECK(syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 20000000}, NULL) == 0);
}

// The faults happen in the kernel, which would cut this read short if a signal were waiting.
KEPT static void read_5000_pages(void)
{
    int fd = open("/dev/zero", O_RDONLY);
    ssize_t size = 5000L * getpagesize();
    CHECK(read(fd, fresh_pages(5000), size) == size);
    close(fd);
}

KEPT static void write_100(void)
{
    static const char bytes[100];
    int fd = open("/dev/null", O_WRONLY);
    CHECK(write(fd, bytes, sizeof bytes) == 100);
    close(fd);
}

// One call that blocks a thousand times, for half a millisecond or more each.
KEPT static void write_slowly(void)
{
    enum { CHUNK = 1 << 16, CHUNKS = 1000 };
    int ends[2];
    CHECK(pipe(ends) == 0);
    char *bytes = fresh_pages((size_t)CHUNK * CHUNKS / getpagesize());
    if (fork() == 0) {
        sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0}); // It preempts no one.
        close(ends[1]);
        while (read(ends[0], bytes, CHUNK) > 0)
            spin(0.0005);
        _exit(0);
    }
    CHECK(write(ends[1], bytes, (size_t)CHUNK * CHUNKS) == (ssize_t)CHUNK * CHUNKS);
    close(ends[1]);
    wait(NULL);
}

static void close_all(void)
{
    CHECK(dup(0) == 3);
    for (int fd = 3; fd < 5000; fd++)
        close(fd);
    syscall(436, 3, ~0U, 0); // close_range
    for (int fd = 3; fd < 100; fd++)
        dup2(0, fd);
}

static volatile sig_atomic_t traps;

static void count_trap(int number)
{
    (void)number;
    traps++;
}

static void trap(void)
{
    signal(SIGTRAP, count_trap);
    raise(SIGTRAP);
    touch_1000();
    CHECK(traps == 1);
}

static void *run_steps(void *argument);

// The remaining steps run on a deep stack, in a child, or in two threads.
KEPT static void deep_down(char **steps, int depth)
{
    depth ? deep_down(steps, depth - 1) : (void)run_steps(steps);
}

static void in_child(char **steps)
{
    int status;
    if (fork() == 0)
        exit(run_steps(steps) != NULL);
    CHECK(wait(&status) > 0 && status == 0);
}

static void in_threads(char **steps)
{
    pthread_t ids[2];
    for (int i = 0; i < 2; i++)
        CHECK(pthread_create(&ids[i], NULL, run_steps, steps) == 0);
    for (int i = 0; i < 2; i++)
        pthread_join(ids[i], NULL);
}

static void *run_steps(void *argument)
{
#define STEP(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }
    const struct {
        const char *name;
        void (*run)(void);
    } steps[] = {STEP(touch_3000),
                 STEP(touch_1000),
                 STEP(short_threads),
                 STEP(spin_300ms),
                 STEP(spin_100ms),
                 STEP(sleep_200ms),
                 STEP(read_5000_pages),
                 STEP(write_100),
                 STEP(write_slowly),
                 STEP(close_all),
                 STEP(trap),
                 {"start", hpctoolkit_sampling_start},
                 {"stop", hpctoolkit_sampling_stop}};
    for (char **name = argument; *name; name++) {
        if (strcmp(*name, "deep") == 0)
            return deep_down(name + 1, 40000), NULL;
        if (strcmp(*name, "fork") == 0)
            return in_child(name + 1), NULL;
        if (strcmp(*name, "threads") == 0)
            return in_threads(name + 1), NULL;
        if (strcmp(*name, "exec") == 0)
            execv("/proc/self/exe", name);
        size_t i = 0;
        while (strcmp(*name, steps[i].name) != 0)
            CHECK(++i < sizeof steps / sizeof *steps);
        steps[i].run();
    }
    return NULL;
}

int main(int argc, char **argv)
{
    (void)argc;
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    return run_steps(argv + 1) != NULL;
}
