// The locks that a thread holds. Nearly every call only pushes or pops one, so the wrappers do that
// themselves. Signal-safe.
#pragma once

#include "hpcrun/callpath/openmp/mutex_observer.h"
#include "hpcrun/state/thread.h"

enum { HELD_MAX = 16 };

// What thread->sources[SOURCE_LOCKS] starts with.
struct held_locks {
    uint32_t count, stored_count;
    struct held_lock {
        struct keyed_amounts *stored; // its count is the lock's address, so that a hung job has it
        struct lock_call call;
    } each[HELD_MAX];
};

// NULL in any doubt. The functions of locks.h then decide.
static inline struct held_locks *held_locks_of_caller(void)
{
    struct thread *thread = hpcrun_current_thread;
    return thread && !thread->inside && !thread->is_forking ? thread->sources[SOURCE_LOCKS] : NULL;
}

// Both accept NULL, and do nothing if they return false.
static inline bool held_locks_push(struct held_locks *held, const void *lock, struct lock_call call)
{
    if (!held || held->count >= held->stored_count)
        return false;
    struct held_lock *newest = &held->each[held->count++];
    newest->stored->count = (uintptr_t)lock;
    newest->call = call;
    return true;
}

static inline bool held_locks_pop(struct held_locks *held, const void *lock)
{
    uint32_t count = held ? held->count : 0;
    if (!count || held->each[count - 1].stored->count != (uintptr_t)lock)
        return false;
    held->each[count - 1].stored->count = 0;
    held->count = count - 1;
    return true;
}
