// PAPI's events, in builds with HAVE_PAPI.
#pragma once

#include "hpcrun/state/next_function.h"

#include <stdbool.h>
#include <stdint.h>

// For the wrappers in libhpcrun_papi.so.

// Moves a descriptor that PAPI has just opened for us out of the program's way, and returns it.
// One that the program asked for stays as it is.
EXPORT int hpcrun_papi_adopt(int fd, bool is_leader, uint64_t period);
// False for one of ours, unless it is PAPI that closes it.
EXPORT bool hpcrun_papi_may_close(int fd);
// The lowest of our descriptors from `fd` on, or UINT_MAX.
EXPORT unsigned hpcrun_papi_next_descriptor(unsigned fd);
// The program is about to put a file of its own at `fd`.
EXPORT void hpcrun_papi_lose(int fd);
// The program is about to call this function of PAPI's, which cannot serve us both. Returns the
// function.
EXPORT void *hpcrun_papi_yield(const char *function);
