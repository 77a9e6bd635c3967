// For programs whose counts are known function by function.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// A function that keeps its own name and frame. Compile with -fno-optimize-sibling-calls.
#ifdef __clang__
#define KEPT __attribute__((noinline, used))
#else
#define KEPT __attribute__((noipa, used))
#endif

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d failed\n", __LINE__), exit(1)))

// hpcrun defines these.
__attribute__((weak)) void hpctoolkit_sampling_start(void);
__attribute__((weak)) void hpctoolkit_sampling_stop(void);

static inline double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// For at most that much CPU time, without a system call.
__attribute__((always_inline)) static inline void spin_by_wall_clock(double seconds)
{
    for (double end = seconds_on(CLOCK_MONOTONIC) + seconds; seconds_on(CLOCK_MONOTONIC) < end;)
        for (volatile int i = 0; i < 2000; i++)
            continue;
}

// For CPU time. Reading that lets the kernel preempt the thread, which on a busy machine could then
// miss every tick, and with them CPUTIME's samples.
__attribute__((always_inline)) static inline void spin(double seconds)
{
    double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + seconds;
    for (double left = seconds; left > 0; left = end - seconds_on(CLOCK_THREAD_CPUTIME_ID))
        spin_by_wall_clock(left);
}
