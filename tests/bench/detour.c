// Measures what one sample costs the thread it interrupts, under any profiler.
//
// The program descends a random path through 256 distinct functions and spins on the
// clock at the bottom. It reports two things:
//   handler  the time spent in the profiler's signal handler, which is the part that a
//            profiler controls. Every installed handler is wrapped in a stopwatch.
//   gap      the time between two clock readings: interrupt, signal delivery and handler
//            together. Meaningful at rates well above the kernel's tick.
//
//   cc -O2 -g -fomit-frame-pointer detour.c -o detour
//   PROFILER ./detour [DEPTH [SECONDS [PATHS]]]      (defaults: 64, 2, 1000)
#define _GNU_SOURCE
#include "functions.h"
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    FUNCTIONS = 256,
    MAX_TIMES = 1 << 20,
    MIN_GAP_NS = 1000,        // shorter gaps are cache misses, not interrupts
    MAX_GAP_NS = 1000 * 1000, // longer ones are another process's time slice
    SPIN_NS = 100 * 1000,
};

struct times {
    size_t count;
    uint32_t ns[MAX_TIMES];
};
static struct times gaps, handlers;

static void note(struct times *times, uint64_t ns)
{
    if (times->count < MAX_TIMES)
        times->ns[times->count++] = (uint32_t)ns;
}

static int ascending(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static void print_times(const char *name, struct times *times)
{
    size_t n = times->count;
    uint64_t sum = 0;
    qsort(times->ns, n, sizeof times->ns[0], ascending);
    for (size_t i = 0; i < n; i++)
        sum += times->ns[i];
    printf("%s count=%zu median_ns=%u mean_ns=%llu p99_ns=%u\n", name, n, times->ns[n / 2],
           (unsigned long long)(n ? sum / n : 0), times->ns[n * 99 / 100]);
}

static uint64_t now_ns(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (uint64_t)t.tv_sec * 1000000000u + (uint64_t)t.tv_nsec;
}

// The raw system call is used because profilers interpose on sigaction().
struct kernel_sigaction {
    void (*handler)(int, siginfo_t *, void *);
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
};
static struct kernel_sigaction installed[NSIG];
static volatile sig_atomic_t measuring;

static void timed_handler(int signo, siginfo_t *info, void *context)
{
    uint64_t start = now_ns();
    installed[signo].handler(signo, info, context);
    if (measuring)
        note(&handlers, now_ns() - start);
}

static void time_all_handlers(void)
{
    for (int signo = 1; signo < NSIG; signo++) {
        if (syscall(SYS_rt_sigaction, signo, NULL, &installed[signo], sizeof(uint64_t)) != 0)
            continue;
        struct kernel_sigaction timed = installed[signo];
        if ((uintptr_t)timed.handler <= (uintptr_t)SIG_IGN)
            continue;
        timed.handler = timed_handler;
        syscall(SYS_rt_sigaction, signo, &timed, NULL, sizeof(uint64_t));
    }
}

__attribute__((noinline)) static uint64_t spin(void)
{
    uint64_t last = now_ns();
    for (uint64_t end = last + SPIN_NS; last < end;) {
        uint64_t now = now_ns(), gap = now - last;
        if (gap >= MIN_GAP_NS && gap <= MAX_GAP_NS)
            note(&gaps, gap);
        last = now;
    }
    return last;
}

typedef uint64_t step_fn(int depth, uint64_t path);
static step_fn *const steps[FUNCTIONS];

// Frames differ in size, and the addition after the call rules out a tail call.
#define STEP(n)                                                                                    \
    __attribute__((noinline)) static uint64_t step_##n(int depth, uint64_t path)                   \
    {                                                                                              \
        volatile char frame[8 + 0x##n % 12 * 8];                                                   \
        frame[0] = 0;                                                                              \
        path = path * 6364136223846793005u + 0x##n * 2 + 1;                                        \
        return (depth > 1 ? steps[path >> 56](depth - 1, path) : spin()) + frame[0];               \
    }

ALL(STEP)
static step_fn *const steps[FUNCTIONS] = {ALL(NAME)};

int main(int argc, char **argv)
{
    int depth = argc > 1 ? atoi(argv[1]) : 64;
    double seconds = argc > 2 ? atof(argv[2]) : 2;
    long paths = argc > 3 ? atol(argv[3]) : 1000;
    if (depth < 1 || seconds <= 0 || paths < 1) {
        fprintf(stderr, "usage: detour [DEPTH [SECONDS [PATHS]]]\n");
        return 2;
    }

    time_all_handlers();
    measuring = 1;
    uint64_t end = now_ns() + (uint64_t)(seconds * 1e9);
    for (uint64_t now = 0; now < end;) {
        uint64_t path = (uint64_t)(random() % paths);
        now = steps[path % FUNCTIONS](depth, path);
    }
    measuring = 0;

    print_times("handler", &handlers);
    print_times("gap", &gaps);
    return 0;
}
