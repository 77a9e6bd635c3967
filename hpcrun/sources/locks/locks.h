// PTHREAD_WAIT: what the wrappers in libhpcrun_locks.so, and OpenMP, report. A lock is known only
// by its address, and is never read. Signal-safe. These keep errno.
#pragma once

#include "hpcrun/callpath/openmp/mutex_observer.h"

// The lock is busy, and the caller is about to wait. If this returns true, the next must follow.
EXPORT bool hpcrun_lock_wait_begin(const void *lock);

enum wait_outcome {
    WAIT_FAILED,
    WAIT_ACQUIRED,
    WAIT_ACQUIRED_EARLY, // its holder may have yet to report the release
};
EXPORT void hpcrun_lock_wait_end(enum wait_outcome outcome);

EXPORT void hpcrun_lock_acquired(const void *lock, struct lock_call call);
// Before the lock is released. Returns the call that acquired it, or else this one.
EXPORT struct lock_call hpcrun_lock_releasing(const void *lock, struct lock_call call);

bool lock_is_held_by_caller(const void *lock);

// In openmp.c.
extern const struct mutex_observer openmp_locks;
