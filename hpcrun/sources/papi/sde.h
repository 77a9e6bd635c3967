// Software-defined events. Their names are looked up before the program runs, so libsde keeps a
// placeholder for each until the program defines it. The wrappers in libhpcrun_papi.so come here
// because libsde frees a counter that is being read, and cannot make a group of a placeholder.
#pragma once

#include "hpcrun/state/next_function.h"

#include <stdbool.h>

struct papi_component;

// Once the component has its members.
void sde_start(struct papi_component *component);

// NULL while no thread is measured.
struct papi_reader *sde_reader(void);

// False once the program has removed a counter: libsde 7.0 leaves freed entries in its tables.
bool sde_can_look_up(void);

// Any name is accepted before the run, so a mistyped one is only found out at its end.
void sde_warn_of_silent_counters(void);

// Reads the counter for the last time, if it is measured. NULL stands for all of the library's.
EXPORT void hpcrun_sde_withdraw(void *library, const char *counter);
// The same, for counters that are about to be freed.
EXPORT void hpcrun_sde_remove(void *library, const char *counter);

// Calls `add`, which is papi_sde_add_counter_to_group. A measured group gets another name there.
typedef int sde_add_function(void *library, const char *counter, const char *group, unsigned flags);
EXPORT int hpcrun_sde_add_to_group(sde_add_function *add, void *library, const char *counter,
                                   const char *group, unsigned flags);
