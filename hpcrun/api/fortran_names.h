// Included by a file that defines the start and stop calls, to export them as Fortran spells them.
#pragma once

#include "hpcrun/state/next_function.h"

#pragma GCC visibility push(default)
#include "hpcrun/api/hpctoolkit.h"
#pragma GCC visibility pop

EXPORT void hpctoolkit_sampling_start_(void) __attribute__((alias("hpctoolkit_sampling_start")));
EXPORT void hpctoolkit_sampling_start__(void) __attribute__((alias("hpctoolkit_sampling_start")));
EXPORT void hpctoolkit_sampling_stop_(void) __attribute__((alias("hpctoolkit_sampling_stop")));
EXPORT void hpctoolkit_sampling_stop__(void) __attribute__((alias("hpctoolkit_sampling_stop")));
