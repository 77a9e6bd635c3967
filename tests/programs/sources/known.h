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

static inline double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// In user mode, for CPU time.
__attribute__((always_inline)) static inline void spin(double seconds)
{
    for (double end = thread_seconds() + seconds; thread_seconds() < end;)
        for (volatile int i = 0; i < 100000; i++)
            continue;
}
