// The CPUs that a thread may run on.
// Signal-safe.
#pragma once

#include <sys/types.h>

struct affinity {
    int count, first, last; // all 0 if they cannot be read
};

// Of a thread or process; 0 is the caller.
struct affinity affinity_of(pid_t id);
