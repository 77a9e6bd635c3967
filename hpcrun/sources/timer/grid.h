// The instants at which all threads and ranks take their samples, so that each can be compared with
// the others. They are multiples of a step since 1970, and for a CPU timer the ticks just after.
// Signal-safe.
#pragma once

#include <stdint.h>

struct grid {
    int64_t step_ns;
    int64_t tick_ns;  // a CPU timer expires only at the kernel's tick, which divides the step; or 0
    int64_t shift_ns; // from CLOCK_MONOTONIC to the time since instant 0
};

// With the step that is nearest to `period_ns`.
struct grid grid_new(int64_t period_ns, int64_t tick_ns);
// Ties it to the clocks of the measurement file, and describes it there.
void grid_record(struct grid *grid);

// The number of the last instant at or before a time on CLOCK_MONOTONIC.
static inline uint64_t grid_instant(const struct grid *grid, int64_t time_ns)
{
    return (uint64_t)(time_ns + grid->shift_ns) / grid->step_ns;
}

static inline int64_t grid_time(const struct grid *grid, uint64_t instant)
{
    return (int64_t)instant * grid->step_ns - grid->shift_ns;
}

// The shortest that is at least `least_ns` and meets the instants of every longer one.
int64_t grid_interval(const struct grid *grid, int64_t least_ns);
// The first time after `time_ns` at which a sample of such an interval is due.
int64_t grid_next(const struct grid *grid, int64_t time_ns, int64_t interval_ns);
