// The descriptors that PAPI holds for us. They lie far above the program's, which cannot close
// them.
#pragma once

#include "hpcrun/state/next_function.h"

#include <stdbool.h>
#include <stdint.h>

// Set round our own calls of PAPI, to tell them from the program's.
extern THREAD_LOCAL bool papi_is_called_by_us;

// Before the thread's counters start: has each overflow first at a random point of its period, so
// that short threads get their share. PAPI itself cannot change a period from a handler.
void papi_descriptors_stagger(void);
// Signal-safe. `counters` is PAPI's overflow vector.
void papi_descriptors_end_staggering(uint64_t counters);

// Signal-safe. PAPI disables a counter at its overflow and enables it again. If that is not the
// first of the thread's group and is of another PMU, recent kernels leave it off until the next
// context switch, unless the whole group is restarted.
void papi_descriptors_restart_group(void);

// True once the program has replaced one. PAPI must then be left alone: it would use that file.
bool papi_descriptors_are_lost(void);

// In a forked child, where they would count for the parent.
void papi_descriptors_close(void);
