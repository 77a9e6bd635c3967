// A program made of scenarios, of which its first argument names the one to play. Each prints what
// it observes, so that a run under hpcrun can be compared with one alone.
#pragma once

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

// Uses that much CPU time, however busy the machine is.
__attribute__((always_inline)) static inline void spin(double ms)
{
    for (double end = ms_on(CLOCK_THREAD_CPUTIME_ID) + ms; ms_on(CLOCK_THREAD_CPUTIME_ID) < end;)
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

#define PLAY(...)                                                                                  \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        static const struct scenario scenarios[] = {__VA_ARGS__};                                  \
        arguments = argv;                                                                          \
        arguments[0] = realpath("/proc/self/exe", (char[PATH_MAX]){0});                            \
        setvbuf(stdout, NULL, _IONBF, 0);                                                          \
        for (size_t i = 0; argc > 1 && i < sizeof scenarios / sizeof *scenarios; i++) {            \
            if (strcmp(argv[1], scenarios[i].name) == 0) {                                         \
                scenarios[i].play();                                                               \
                return 0;                                                                          \
            }                                                                                      \
        }                                                                                          \
        return 98;                                                                                 \
    }
