// One line of progress on stderr. It shows only on a terminal, and only once the user has waited a
// while. A thread of its own draws it, so it moves also while the work is silent.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// `label` must live until progress_end. With a `total` of 0 the line has the time, and no bar.
void progress_begin(const char *label, uint64_t total);
// Any thread may call this.
void progress_advance(uint64_t amount);
void progress_end(void);
// Shows nothing from now on, nor do the tools that this one runs.
void progress_mute(void);

// Shows another piece of work in place of the current one, until it is called with a NULL label.
// Returns whether progress is shown at all.
bool progress_interrupt(const char *label, uint64_t done, uint64_t total);

// Leaves the line to a tool that this one runs, until progress_take_back. Returns the environment
// for it, which tells how long the user has waited. Free with g_strfreev.
char **progress_hand_over(void);
void progress_take_back(void);

// A stream that ends the progress and then writes to `out`, which may lead to the same terminal.
// It has no descriptor, and must be closed. NULL if `out` can be written as it is.
FILE *progress_ending_stream(FILE *out);
