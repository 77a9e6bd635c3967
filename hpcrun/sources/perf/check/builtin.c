#include "hpcrun/sources/perf/check/builtin.h"

#include <linux/perf_event.h>
#include <string.h>

#define SOFTWARE(counter) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##counter
#define HARDWARE(counter) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##counter
#define CACHE(cache, operation, result)                                                            \
    PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 |    \
                            PERF_COUNT_HW_CACHE_RESULT_##result << 16

const struct builtin_event builtin_events[] = {
    {"task-clock", NULL, SOFTWARE(TASK_CLOCK), "nanoseconds on a CPU"},
    {"cpu-clock", NULL, SOFTWARE(CPU_CLOCK), "nanoseconds on a CPU, by the CPU's own clock"},
    {"page-faults", "faults", SOFTWARE(PAGE_FAULTS), "page faults"},
    {"minor-faults", NULL, SOFTWARE(PAGE_FAULTS_MIN), "page faults served from memory"},
    {"major-faults", NULL, SOFTWARE(PAGE_FAULTS_MAJ), "page faults that waited for a disk"},
    {"context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES), "times that a thread left its CPU"},
    {"cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS), "moves to another CPU"},
    {"alignment-faults", NULL, SOFTWARE(ALIGNMENT_FAULTS), "unaligned accesses that trapped"},
    {"emulation-faults", NULL, SOFTWARE(EMULATION_FAULTS), "instructions that the kernel emulated"},

    {"cycles", "cpu-cycles", HARDWARE(CPU_CYCLES), "CPU cycles"},
    {"ref-cycles", NULL, HARDWARE(REF_CPU_CYCLES), "cycles at the nominal frequency"},
    {"bus-cycles", NULL, HARDWARE(BUS_CYCLES), "bus cycles"},
    {"instructions", NULL, HARDWARE(INSTRUCTIONS), "instructions retired"},
    {"branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS), "branches retired"},
    {"branch-misses", NULL, HARDWARE(BRANCH_MISSES), "mispredicted branches"},
    {"cache-references", NULL, HARDWARE(CACHE_REFERENCES), "accesses, mostly to the last level"},
    {"cache-misses", NULL, HARDWARE(CACHE_MISSES), "misses, mostly in the last level"},
    {"stalled-cycles-frontend", "idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND),
     "cycles that issued nothing"},
    {"stalled-cycles-backend", "idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND),
     "cycles that retired nothing"},
    {"L1-dcache-loads", NULL, CACHE(L1D, READ, ACCESS), "loads from the first data cache"},
    {"L1-dcache-load-misses", NULL, CACHE(L1D, READ, MISS), "those that missed"},
    {"L1-dcache-stores", NULL, CACHE(L1D, WRITE, ACCESS), "stores to the first data cache"},
    {"L1-icache-load-misses", NULL, CACHE(L1I, READ, MISS), "misses in the instruction cache"},
    {"LLC-loads", NULL, CACHE(LL, READ, ACCESS), "loads from the last cache level"},
    {"LLC-load-misses", NULL, CACHE(LL, READ, MISS), "those that missed"},
    {"LLC-stores", NULL, CACHE(LL, WRITE, ACCESS), "stores to the last cache level"},
    {"LLC-store-misses", NULL, CACHE(LL, WRITE, MISS), "those that missed"},
    {"dTLB-loads", NULL, CACHE(DTLB, READ, ACCESS), "loads through the data TLB"},
    {"dTLB-load-misses", NULL, CACHE(DTLB, READ, MISS), "those that missed"},
    {"iTLB-load-misses", NULL, CACHE(ITLB, READ, MISS), "misses in the instruction TLB"},
    {0},
};

const struct builtin_event *builtin_event_find(const char *name)
{
    for (const struct builtin_event *row = builtin_events; row->name; row++)
        if (strcasecmp(name, row->name) == 0 || (row->alias && strcasecmp(name, row->alias) == 0))
            return row;
    return NULL;
}
