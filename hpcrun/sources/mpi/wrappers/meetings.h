// Times a few of the calls that no rank leaves before all have entered, from which hpcmerge aligns
// the clocks of hosts. Every rank makes those calls in the same order, and so times the same ones.
#pragma once

#include "hpcrun/sources/mpi/wrappers/call.h"

// Before any collective call. Returns the time, or 0 if the next meeting is not one to time.
int64_t meeting_prepare(void);
// After it has succeeded, and moved `message`.
void meeting_note(const struct mpi_call *call, const struct mpi_message *message,
                  int64_t entered_ns);
