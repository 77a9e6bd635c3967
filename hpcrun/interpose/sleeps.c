// Sleeps that last as long as they would without samples.
// Signal-safe.
#include "hpcrun/interpose/wait.h"
#include "libcommon/primitives/clock.h"

#include <threads.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

// Returns an errno value. `remaining` is written only if the program's own signal ends the sleep.
static int sleep_on(clockid_t clock, int flags, const struct timespec *time,
                    struct timespec *remaining)
{
    bool is_relative = !(flags & TIMER_ABSTIME);
    struct blocking_call wait;
    // Setting the date does not change a relative sleep.
    hpcrun_wait_begin(&wait, clock == CLOCK_REALTIME ? CLOCK_MONOTONIC : clock,
                      is_relative ? time : NULL);
    struct timespec unslept = {0};
    int error;
    while ((error = NEXT(clock_nanosleep)(clock, flags, time, &unslept)) &&
           hpcrun_wait_resumes(&wait, error))
        time = is_relative ? &wait.left : time;
    if (error == EINTR && is_relative && remaining)
        *remaining = unslept;
    return error;
}

EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                           struct timespec *remaining)
{
    return sleep_on(clock, flags, time, remaining);
}

EXPORT int nanosleep(const struct timespec *time, struct timespec *remaining)
{
    return fail_with(sleep_on(CLOCK_REALTIME, 0, time, remaining));
}

EXPORT int usleep(useconds_t microseconds)
{
    struct timespec time = timespec_from_ns((int64_t)microseconds * NS_PER_US);
    return fail_with(sleep_on(CLOCK_REALTIME, 0, &time, NULL));
}

EXPORT unsigned sleep(unsigned seconds)
{
    struct timespec time = {.tv_sec = seconds};
    return fail_with(sleep_on(CLOCK_REALTIME, 0, &time, &time)) ? time.tv_sec : 0;
}

EXPORT int thrd_sleep(const struct timespec *time, struct timespec *remaining)
{
    int error = sleep_on(CLOCK_REALTIME, 0, time, remaining);
    return error == EINTR ? -1 : error ? -2 : 0;
}

EXPORT int pause(void)
{
    return WAIT_ON(NEXT(pause)());
}
