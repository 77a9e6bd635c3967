// Times every signal handler that a profiler has installed.
#pragma once

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MAX_TIMES = 1 << 20 };

struct times {
    size_t count;
    uint32_t ns[MAX_TIMES];
};
static struct times handlers;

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
