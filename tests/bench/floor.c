// The least that a signal-driven sampler can cost: a preload whose handler does nothing.
//
//   cc -O2 -shared -fPIC floor.c -o floor.so
//   FLOOR_HZ=5000 LD_PRELOAD=./floor.so ./detour
//
// FLOOR_CLOCK picks the source: "task" (the perf task clock, the default), "real" (a
// CLOCK_MONOTONIC timer) or "cpu" (a CPU timer, whose handler has to read its clock).
// Only the main thread is sampled.
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static bool counts_cpu;

static void on_sample(int signo, siginfo_t *info, void *context)
{
    (void)signo, (void)info, (void)context;
    if (counts_cpu)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &(struct timespec){0});
}

static int start_task_clock(long period_ns)
{
    struct perf_event_attr attr = {.size = sizeof attr,
                                   .type = PERF_TYPE_SOFTWARE,
                                   .config = PERF_COUNT_SW_TASK_CLOCK,
                                   .sample_period = (unsigned long)period_ns,
                                   .exclude_kernel = 1};
    struct f_owner_ex owner = {F_OWNER_TID, gettid()};
    int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    return fd < 0 || fcntl(fd, F_SETSIG, SIGPROF) || fcntl(fd, F_SETOWN_EX, &owner) ||
           fcntl(fd, F_SETFL, O_ASYNC);
}

static int start_timer(long period_ns)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGPROF};
    struct itimerspec every = {{0, period_ns}, {0, period_ns}};
    timer_t timer;
    clockid_t clock = counts_cpu ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    return timer_create(clock, &event, &timer) || timer_settime(timer, 0, &every, NULL);
}

__attribute__((constructor)) static void start(void)
{
    const char *hz = getenv("FLOOR_HZ"), *clock = getenv("FLOOR_CLOCK");
    long period_ns = 1000000000 / (hz && atol(hz) > 1 ? atol(hz) : 5000);
    struct sigaction action = {.sa_sigaction = on_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    counts_cpu = clock && strcmp(clock, "cpu") == 0;
    sigaction(SIGPROF, &action, NULL);
    if (clock && strcmp(clock, "task") != 0 ? start_timer(period_ns)
                                            : start_task_clock(period_ns)) {
        perror("floor");
        exit(1);
    }
}
