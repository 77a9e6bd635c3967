// OpenMP's locks and critical sections. A critical section cannot be tried, so a table of our own
// tells whether one is busy: a slot has its address, below a mark of the last thread to ask for it.
// Signal-safe.
#include "hpcrun/sources/locks/locks.h"
#include "hpcrun/sources/locks/queues.h"

#include "libcommon/primitives/signal_safe.h"

enum { SLOTS = 1024, ADDRESS_BITS = 48 };

static struct {
    _Alignas(64) _Atomic uint64_t claim;
} slots[SLOTS];

static THREAD_LOCAL bool is_waiting;

static _Atomic uint64_t *slot_of(const void *lock)
{
    return &slots[hash_mix(0, (uintptr_t)lock) % SLOTS].claim;
}

static uint64_t claim_of(const void *lock)
{
    return (uint64_t)(current_thread ? current_thread->tid : 0) << ADDRESS_BITS ^ (uintptr_t)lock;
}

static void on_request(const void *lock)
{
    if (lock_is_held_by_caller(lock))
        return;
    uint64_t before = atomic_exchange(slot_of(lock), claim_of(lock));
    is_waiting =
        (before ^ (uintptr_t)lock) << (64 - ADDRESS_BITS) == 0 && hpcrun_lock_wait_begin(lock);
}

static void on_acquired(const void *lock, struct lock_call call)
{
    if (is_waiting)
        hpcrun_lock_wait_end(call.sp ? WAIT_ACQUIRED : WAIT_ACQUIRED_EARLY);
    is_waiting = false;
    atomic_store_explicit(slot_of(lock), claim_of(lock), memory_order_relaxed);
    hpcrun_lock_acquired(lock, call);
}

static void on_release(const void *lock, struct lock_call call)
{
    hpcrun_lock_releasing(lock, call);
    uint64_t own = claim_of(lock);
    if (!queue_of(lock) && !lock_is_held_by_caller(lock))
        atomic_compare_exchange_strong(slot_of(lock), &own, 0);
}

const struct mutex_observer openmp_locks = {on_request, on_acquired, on_release};
