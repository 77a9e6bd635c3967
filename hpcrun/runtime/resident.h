// The process's resident memory: its peak, and a bounded series over time. Both are in the
// measurement at every instant, so a process that is killed has them too.
// Signal-safe.
#pragma once

#include "hpcrun/state/thread.h"

extern _Atomic int64_t resident_due_ns;

// When the first thread starts to be measured.
void resident_start(void);

// The rest of resident_keep_fresh.
void resident_update(struct thread *thread, int64_t now_ns);

// Inside hpcrun, as often as the caller likes.
static inline void resident_keep_fresh(struct thread *thread, int64_t now_ns)
{
    if (now_ns >= atomic_load_explicit(&resident_due_ns, memory_order_relaxed))
        resident_update(thread, now_ns);
}

// When the process may be ending.
void resident_finish(void);
