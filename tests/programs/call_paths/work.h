// Work that shows in a profile under the function that does it.
#pragma once

#include <stdio.h>
#include <string.h>
#include <time.h>

// A function with a frame of its own name: never inlined, cloned or left by a jump.
#ifdef __clang__
#define FRAME __attribute__((noinline, disable_tail_calls))
#else
#define FRAME __attribute__((noipa, optimize("no-optimize-sibling-calls")))
#endif

static inline double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

#define FOR_MS(ms) for (double end = cpu_ms() + (ms); cpu_ms() < end;)

__attribute__((always_inline)) static inline void count_to(long count)
{
    for (long i = 0; i < count; i++)
        __asm__ volatile("");
}

__attribute__((always_inline)) static inline void work(double ms)
{
    FOR_MS(ms)
    count_to(200000);
}

struct scenario {
    const char *name;
    void (*run)(void);
};
// clang-format off
#define SCENARIO(function) {#function, function}
// clang-format on

// A main that runs the scenario named by its argument, and then prints "done".
#define MAIN_OF(...)                                                                               \
    FRAME int main(int argc, char **argv)                                                          \
    {                                                                                              \
        static const struct scenario all[] = {__VA_ARGS__};                                        \
        for (size_t i = 0; argc > 1 && i < sizeof all / sizeof *all; i++) {                        \
            if (strcmp(argv[1], all[i].name) == 0) {                                               \
                all[i].run();                                                                      \
                return puts("done") < 0;                                                           \
            }                                                                                      \
        }                                                                                          \
        return 2;                                                                                  \
    }
