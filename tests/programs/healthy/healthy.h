// What the healthy parallel programs share. Their threads work for a budget of CPU time, each on a
// CPU of its own, so they stay even on a busy machine.
#pragma once

#include "tests/programs/life/scenario.h"

#include <sched.h>

enum { CELLS = 2048 };

// Binds the calling thread to the nth CPU of those that the program was started with.
static inline void take_cpu(int nth)
{
    cpu_set_t allowed, one;
    REQUIRE(sched_getaffinity(getppid(), sizeof allowed, &allowed) == 0);
    CPU_ZERO(&one);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed) && nth-- == 0)
            CPU_SET(cpu, &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
}

NAMED static void relax(double *cells)
{
    for (int sweep = 0; sweep < 200; sweep++) {
        for (int i = 0; i < CELLS; i++)
            cells[i] = 0.5 * cells[i] + 1;
        __asm__ volatile("" : : "r"(cells) : "memory");
    }
}

static inline double relax_for(double ms)
{
    double cells[CELLS] = {0};
    FOR_MS(ms) relax(cells);
    return cells[0];
}
