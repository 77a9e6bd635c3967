// The locks that threads are waiting for, and the time of theirs that no holder has been charged.
// Signal-safe. What changes a queue is called inside hpcrun.
//
// A holder looks for its call path only after it has let go, and by then others may have had the
// lock. So the time is first handed to the holder's debt, and from there to the path.
#pragma once

#include "hpcrun/sources/locks/charges.h"

// A thread's: what it has caused, and has yet to charge to a call path.
struct debt {
    _Atomic int64_t ns;
};

struct queue {
    _Atomic int64_t counted_ns, owed_ns; // up to when the second has been added up
    atomic_uint waiter_count;
    bool was_released; // as far as we saw, since the first of these waiters came
    bool has_changed;  // a waiter has come or gone since the last release that was charged
    bool is_held;      // by the debtor; known only of the locks that are claimed
    struct debt *debtor;
    struct charge *last_holder; // counts when there is no debtor
};

enum { QUEUE_BUCKETS = 512, QUEUES_PER_BUCKET = 4 };

// A lock keeps its queue until another needs it, so the first cache line is seldom written.
EXPORT extern struct queue_bucket {
    _Alignas(64) const void *_Atomic locks[QUEUES_PER_BUCKET];
    _Alignas(64) atomic_bool is_guarded;
    struct queue queues[QUEUES_PER_BUCKET];
} hpcrun_lock_queues[QUEUE_BUCKETS];

static inline struct queue_bucket *queue_bucket_of(const void *lock)
{
    return &hpcrun_lock_queues[hash_mix(0, (uintptr_t)lock) % QUEUE_BUCKETS];
}

static inline struct queue *queue_of(const void *lock)
{
    struct queue_bucket *bucket = queue_bucket_of(lock);
#pragma GCC unroll 4
    for (int i = 0; i < QUEUES_PER_BUCKET; i++)
        if (atomic_load_explicit(&bucket->locks[i], memory_order_relaxed) == lock)
            return &bucket->queues[i];
    return NULL;
}

// Accepts NULL. It only reads, so it costs a lock that nobody awaits next to nothing.
static inline bool queue_is_idle(const struct queue *queue)
{
    return !queue || (!queue->waiter_count && !queue->owed_ns);
}

static inline bool queue_is_claimed_by(const struct queue *queue, const struct debt *caller)
{
    return queue && queue->is_held && queue->debtor == caller;
}

// For a lock that cannot be tried: makes the caller its holder, unless it seems to be busy.
bool queue_claim(const void *lock, struct debt *caller);

// False if too many other locks are awaited.
bool queue_join(const void *lock, int64_t now_ns);
// For a wait that has failed. Its time is left for the holder.
void queue_leave(const void *lock, int64_t now_ns);

struct taking {
    bool has_joined;
    int64_t now_ns;       // when that wait ended
    bool is_shared;       // a process that we do not see may have had the lock meanwhile
    struct debt *claimer; // the caller, if the lock is one that is claimed
};
// The caller has the lock. What is owed goes to the holder before it.
void queue_take(const void *lock, struct taking taking);

// A thread that takes and releases a lock in quick turns, while another is slow to get it, is
// charged only now and then. Accepts NULL, and only reads.
bool queue_is_worth_settling(const struct queue *queue);
// The caller lets go, or if `is_late` has done so. True if queue_charge has to follow.
bool queue_release(const void *lock, struct debt *caller, bool is_late);
// Empties the debt into the charge, which may be NULL, and which also gets the time until the next
// holder has woken.
void queue_charge(const void *lock, struct debt *caller, struct charge *charge);

// In a forked child.
void queues_forget(void);
