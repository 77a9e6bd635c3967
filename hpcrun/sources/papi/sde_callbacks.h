// Counters that the program computes in a callback. libsde 7.1 calls those under a lock that the
// program needs for counting, so a callback that is slow, or that waits for a lock of the
// program's, would stop the program. The reader therefore calls them itself, and libsde gets a
// relay that repeats the result.
#pragma once

#include "hpcrun/sources/papi/component.h"

typedef long long sde_callback(void *argument);

// Replaces both by the relay's.
EXPORT void hpcrun_sde_relay(sde_callback **function, void **argument);

// Once libsde has dropped a counter: from the return on, its callback is not called.
EXPORT void hpcrun_sde_forget_callbacks(void);

// component_read, for a reader's thread.
bool sde_read_with_callbacks(const struct component_state *state,
                             double values[static EVENT_COUNT_MAX]);
