// Resumes a blocking call that only a sample has interrupted. Samples are not blocked instead,
// because the time of a wait that never ends must be recorded too.
// Signal-safe.
#pragma once

#include "hpcrun/state/next_function.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

struct blocking_call {
    unsigned samples_taken, handlers_run;
    int saved_errno;
    clockid_t clock;
    int64_t start_ns;
    struct timespec limit, left;
};

// `limit` is NULL for a call whose time does not have to be counted.
EXPORT void hpcrun_wait_begin(struct blocking_call *wait, clockid_t clock,
                              const struct timespec *limit);

// Whether the call that failed with `error` is to be made again. If so, errno is as it was before,
// and `left` is up to date. Should one of the program's handlers run just before the call resumes,
// the next sample ends the wait.
EXPORT bool hpcrun_wait_resumes(struct blocking_call *wait, int error);

// From an errno value or 0, the result of a function that sets errno.
static inline int fail_with(int error)
{
    if (error)
        errno = error;
    return error ? -1 : 0;
}

// The result of `call`, which fails with -1 and errno.
#define WAIT_ON(call) WAIT_FOR(NULL, call)

// The same for a call with a relative timeout, which may be NULL. `call` passes on `left` instead.
#define WAIT_FOR(timeout, call)                                                                    \
    ({                                                                                             \
        struct blocking_call wait;                                                                 \
        const struct timespec *left = timeout;                                                     \
        hpcrun_wait_begin(&wait, CLOCK_MONOTONIC, left);                                           \
        __typeof__(call) result;                                                                   \
        while ((result = (call)) == -1 && hpcrun_wait_resumes(&wait, errno))                       \
            left = left ? &wait.left : NULL;                                                       \
        result;                                                                                    \
    })
