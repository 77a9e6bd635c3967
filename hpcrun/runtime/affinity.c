// Signal-safe.
#include "hpcrun/runtime/affinity.h"

#include "libcommon/primitives/raw_syscall.h"

#include <stdint.h>

#include "libcommon/primitives/signal_safe.h"

struct affinity affinity_of(pid_t id)
{
    uint64_t set[128] = {0};
    struct affinity affinity = {0};
    long size = RAW_SYSCALL(sched_getaffinity, id, sizeof set, set);
    for (int i = 0; i < size / (long)sizeof *set; i++) {
        if (!set[i])
            continue;
        if (!affinity.count)
            affinity.first = 64 * i + __builtin_ctzll(set[i]);
        affinity.last = 64 * i + 63 - __builtin_clzll(set[i]);
        affinity.count += __builtin_popcountll(set[i]);
    }
    return affinity;
}
