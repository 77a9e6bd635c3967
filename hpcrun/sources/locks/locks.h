// PTHREAD_WAIT: what the wrappers in libhpcrun_locks.so report. A lock is known only by its
// address, and is never read. Signal-safe. These keep errno.
#pragma once

#include "hpcrun/callpath/openmp/mutex_observer.h"

// The lock is busy, and the caller is about to wait. One of the next two follows.
EXPORT void hpcrun_lock_wait_begin(const void *lock, bool is_held_by_other_process);
EXPORT void hpcrun_lock_wait_failed(void *lock);
// With or without a wait. `is_shared` if other processes may use the lock.
EXPORT void hpcrun_lock_acquired(const void *lock, struct lock_call call, bool is_shared);

// Before the lock is released. Returns the call that acquired it, or else this one.
EXPORT struct lock_call hpcrun_lock_releasing(const void *lock, struct lock_call call);
// Afterwards, from the same function, so that finding the holder's path keeps nobody waiting.
EXPORT void hpcrun_lock_released(void);
