// The CPU time that the kernel has charged to the threads, the process and its children. What no
// measured thread accounts for was not measured, and the report says so.
// Signal-safe.
#pragma once

#include "hpcrun/state/thread.h"

// When the first thread starts to be measured.
void cpu_time_start(void);

// Brings the profile of a running thread up to date.
void cpu_time_update_thread(struct thread *thread);
// The same for all of them and for the process, when that may be ending.
void cpu_time_update_all(void);
// From a sample handler, every few samples: does so for the caller, and less often for the
// process, which may be killed. It also notes the CPUs that the caller may run on.
void cpu_time_keep_fresh(struct thread *thread, int64_t now_ns);
