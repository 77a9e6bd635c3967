// A program made of scenarios, of which its first argument names the one to play. Each prints what
// it observes, so that a run under hpcrun can be compared with one alone.
#pragma once

#include "hpcrun/api/hpctoolkit.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define NAMED __attribute__((noinline))
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (printf("failed: %s (%s)\n", #condition, strerror(errno)), _exit(99)))

struct scenario {
    const char *name;
    void (*play)(void);
};
#define SCENARIO(name)                                                                             \
    {                                                                                              \
#name, name                                                                                \
    }

__attribute__((unused)) static char **arguments;

static inline double ms_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

// Reading the CPU clock lets a busy scheduler switch threads between its ticks, where a CPU timer
// cannot fire, and samples then come tens of milliseconds apart. So it is read only when the time
// that was left has passed on the wall clock.
struct budget {
    double cpu_end, next_look;
};

static inline bool budget_lasts(struct budget *budget)
{
    double now = ms_on(CLOCK_MONOTONIC);
    if (now >= budget->next_look)
        budget->next_look = now + budget->cpu_end - ms_on(CLOCK_THREAD_CPUTIME_ID);
    return now < budget->next_look;
}

// Repeats a statement for that much CPU time, however busy the machine is.
#define FOR_MS(ms)                                                                                 \
    for (struct budget budget = {ms_on(CLOCK_THREAD_CPUTIME_ID) + (ms), 0}; budget_lasts(&budget);)

__attribute__((always_inline)) static inline void spin(double ms)
{
    FOR_MS(ms)
    for (volatile int i = 0; i < 5000; i++)
        ;
}

// A function that spins under a name of its own, which the compiler cannot merge with another.
#define WORKER(name)                                                                               \
    NAMED static void name(double ms)                                                              \
    {                                                                                              \
        spin(ms);                                                                                  \
        __asm__ volatile("" : : "r"(#name));                                                       \
    }

static inline pthread_t start_thread(void *(*routine)(void *))
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, routine, NULL) == 0);
    return thread;
}

static inline void report_child(pid_t child)
{
    int status;
    REQUIRE(waitpid(child, &status, 0) == child);
    printf("child status %#x\n", status);
}

// Under `hpcrun -ds` only the scenario is sampled.
#pragma weak hpctoolkit_sampling_is_active
#pragma weak hpctoolkit_sampling_start
#pragma weak hpctoolkit_sampling_stop

#define PLAY(...)                                                                                  \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        static const struct scenario scenarios[] = {__VA_ARGS__};                                  \
        arguments = argv;                                                                          \
        arguments[0] = realpath("/proc/self/exe", (char[PATH_MAX]){0});                            \
        setvbuf(stdout, NULL, _IONBF, 0);                                                          \
        for (size_t i = 0; argc > 1 && i < sizeof scenarios / sizeof *scenarios; i++) {            \
            if (strcmp(argv[1], scenarios[i].name) == 0) {                                         \
                bool is_delayed =                                                                  \
                    hpctoolkit_sampling_is_active && !hpctoolkit_sampling_is_active();             \
                if (is_delayed)                                                                    \
                    hpctoolkit_sampling_start();                                                   \
                scenarios[i].play();                                                               \
                if (is_delayed)                                                                    \
                    hpctoolkit_sampling_stop();                                                    \
                return 0;                                                                          \
            }                                                                                      \
        }                                                                                          \
        return 98;                                                                                 \
    }
