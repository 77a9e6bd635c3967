// One progress bar on stderr. It shows only on a terminal, and only once the work has taken a
// while.
#pragma once

#include <stdint.h>

// `label` must live until progress_end.
void progress_begin(const char *label, uint64_t total);
// Any thread may call this.
void progress_advance(uint64_t amount);
void progress_end(void);
