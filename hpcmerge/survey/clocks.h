// Brings the clocks of a run's hosts in line, from the collective calls that hpcrun -e MPI timed.
#pragma once

#include "hpcmerge/survey/survey.h"

// Takes the times out of the profiles' keyed values, since the database has no use for them.
struct meeting_times clocks_take(struct measurement *measurement);

// Sets each process's `clock_offset_ns` and `clock_drift_ns`. The host of the lowest rank keeps its
// clock.
void clocks_align(struct survey *survey);
