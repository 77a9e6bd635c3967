// The phases of a merge, as rank 0 shows them: a progress bar, and under -v the time of each.
#pragma once

#include "hpcmerge/common/settings.h"

// Ends the phase before. Count `steps` off with progress_advance.
void phase_begin(const struct settings *settings, const char *label, uint64_t steps);
void phase_end(const struct settings *settings);
