// Steps in which all do the same work, and then one does a little more while the others wait.
#pragma once

#include "tests/programs/life/scenario.h"

// The wall clock times these, so a step is as long on a busy machine.
#define STAGE(name)                                                                                \
    NAMED static void name(double ms)                                                              \
    {                                                                                              \
        for (double end = ms_on(CLOCK_MONOTONIC) + ms; ms_on(CLOCK_MONOTONIC) < end;)              \
            for (volatile int i = 0; i < 3000; i++)                                                \
                ;                                                                                  \
        __asm__ volatile("" : : "r"(#name));                                                       \
    }

STAGE(even)
STAGE(extra)

// The arguments are the length of a step and of the run in milliseconds, and "turns" or "first" for
// who is late, or "none" to share that work.
static inline void take_steps(char **argv, int member, int members, void (*meet)(void))
{
    double step_ms = strtod(argv[1], NULL);
    for (int step = 0; step < strtod(argv[2], NULL) / step_ms; step++) {
        even(0.7 * step_ms);
        if (strcmp(argv[3], "none") == 0)
            extra(0.3 * step_ms / members);
        else if (member == (strcmp(argv[3], "turns") == 0 ? step % members : 0))
            extra(0.3 * step_ms);
        meet();
    }
}
