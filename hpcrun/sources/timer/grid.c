// Signal-safe.
#include "hpcrun/sources/timer/grid.h"

#include "libcommon/recording/storage/storage.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

struct grid grid_new(int64_t period_ns, int64_t tick_ns)
{
    int64_t step_ns = tick_ns ? MAX((period_ns + tick_ns / 2) / tick_ns, 1) * tick_ns : period_ns;
    return (struct grid){.step_ns = step_ns, .tick_ns = tick_ns};
}

// Ticks fall on multiples of their length on CLOCK_MONOTONIC, or before Linux 6.4 equally far after
// those on all CPUs.
void grid_record(struct grid *grid)
{
    struct stored_header *header = storage_header();
    int64_t offset_ns = header->start_ns - header->start_clock_ns;
    header->numbers.grid_step_ns = grid->step_ns;
    header->numbers.grid_tick_ns = grid->tick_ns;
    header->numbers.grid_origin_ns = grid->tick_ns ? offset_ns % grid->tick_ns : 0;
    grid->shift_ns = offset_ns - header->numbers.grid_origin_ns;
}

int64_t grid_interval(const struct grid *grid, int64_t least_ns)
{
    int64_t interval_ns = grid->step_ns;
    while (interval_ns < least_ns)
        interval_ns *= 2;
    return interval_ns;
}

int64_t grid_next(const struct grid *grid, int64_t time_ns, int64_t interval_ns)
{
    return time_ns + interval_ns - (int64_t)((uint64_t)(time_ns + grid->shift_ns) % interval_ns);
}
