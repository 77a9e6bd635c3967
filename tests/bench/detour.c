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
#include "stopwatch.h"

enum {
    FUNCTIONS = 256,
    MIN_GAP_NS = 1000,        // shorter gaps are cache misses, not interrupts
    MAX_GAP_NS = 1000 * 1000, // longer ones are another process's time slice
    SPIN_NS = 100 * 1000,
};

static struct times gaps;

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
