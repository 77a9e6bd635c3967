// Signal-safe.
#include "hpcrun/interpose/wait.h"

#include "hpcrun/runtime/signals.h"
#include "libcommon/primitives/clock.h"

#include "libcommon/primitives/signal_safe.h"

void hpcrun_wait_begin(struct blocking_call *wait, clockid_t clock, const struct timespec *limit)
{
    *wait = (struct blocking_call){.samples_taken = thread_signals.samples_taken,
                                   .handlers_run = thread_signals.handlers_run,
                                   .saved_errno = errno,
                                   .clock = clock};
    if (limit && (limit->tv_sec || limit->tv_nsec)) {
        wait->limit = *limit;
        wait->start_ns = clock_read_ns(clock);
        errno = wait->saved_errno;
    }
}

// Not in nanoseconds, since a limit may be as large as its type.
static struct timespec time_left(const struct blocking_call *wait)
{
    struct timespec spent = timespec_from_ns(clock_read_ns(wait->clock) - wait->start_ns);
    struct timespec left = {wait->limit.tv_sec - spent.tv_sec, wait->limit.tv_nsec - spent.tv_nsec};
    if (left.tv_nsec < 0)
        left = (struct timespec){left.tv_sec - 1, left.tv_nsec + NS_PER_SECOND};
    return left.tv_sec < 0 ? (struct timespec){0} : left;
}

bool hpcrun_wait_resumes(struct blocking_call *wait, int error)
{
    if (error != EINTR || wait->samples_taken == thread_signals.samples_taken ||
        wait->handlers_run != thread_signals.handlers_run)
        return false;
    wait->samples_taken = thread_signals.samples_taken;
    wait->left = time_left(wait);
    errno = wait->saved_errno;
    return true;
}
