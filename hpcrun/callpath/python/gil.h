// Who waits for Python's global interpreter lock.
// Signal-safe. Both look at the calling thread's last call path.
#pragma once

#include "hpcrun/unwind/unwinder.h"

// How many threads wait for the GIL if this one holds it, and otherwise 0. They use no CPU time, so
// only the holder's samples can tell.
unsigned gil_count_waiters(const struct thread *thread);

// Whether that native frame and those inside it wait for the GIL.
bool gil_is_awaited(const struct unwinder *unwinder, uint32_t number);
