// Whether this process is measured, and whether it takes samples now.
// Signal-safe.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

// Each bit is a reason to take no samples now.
enum hold { HOLD_UNMEASURED = 1, HOLD_PAUSED = 2, HOLD_STOPPED = 4, HOLD_ENDED = 8 };
extern atomic_uint process_holds;
// The process whose state this is; 0 before the start.
extern pid_t process_id;

// False while the program has paused sampling, and once measuring has stopped.
static inline bool sampling_is_on(void)
{
    return !atomic_load_explicit(&process_holds, memory_order_relaxed);
}

// False before the start, and in the child of vfork or of a raw clone, whose state is its parent's.
// Signal-safe; one system call.
bool process_owns_state(void);
// The same, and false too in a process that is left out.
bool process_is_measured(void);
