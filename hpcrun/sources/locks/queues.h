// The locks that threads are waiting for, and the time of theirs that no holder has been charged.
// Signal-safe. All but queue_of and queue_is_worth_settling are called inside hpcrun.
#pragma once

#include "hpcrun/sources/locks/charges.h"

struct queue {
    _Atomic int64_t counted_ns, owed_ns; // up to when the second has been added up
    atomic_uint waiter_count;
    atomic_bool has_new_waiter; // since the last release
    struct charge *last_holder;
};

enum { QUEUE_BUCKETS = 512, QUEUES_PER_BUCKET = 4 };

extern struct queue_bucket {
    _Alignas(64) const void *_Atomic locks[QUEUES_PER_BUCKET]; // NULL for a free queue
    _Alignas(64) struct plain_lock guard;
    struct queue queues[QUEUES_PER_BUCKET];
} queue_buckets[QUEUE_BUCKETS];

static inline struct queue_bucket *queue_bucket_of(const void *lock)
{
    return &queue_buckets[hash_mix(0, (uintptr_t)lock) % QUEUE_BUCKETS];
}

// NULL, as a rule, unless someone waits. It only reads, so it costs free locks next to nothing.
static inline struct queue *queue_of(const void *lock)
{
    struct queue_bucket *bucket = queue_bucket_of(lock);
#pragma GCC unroll 4
    for (int i = 0; i < QUEUES_PER_BUCKET; i++)
        if (atomic_load_explicit(&bucket->locks[i], memory_order_relaxed) == lock)
            return &bucket->queues[i];
    return NULL;
}

// NULL if too many other locks are awaited.
struct queue *queue_join(const void *lock, int64_t now_ns);
// After a release, the time until a waiter `takes_over` goes to the one that released.
void queue_leave(struct queue *queue, const void *lock, int64_t now_ns, bool takes_over);

// A thread that takes and releases a lock in quick turns, while another is slow to wake, is charged
// only now and then.
bool queue_is_worth_settling(const struct queue *queue, int64_t now_ns);
// At a release: returns what is owed, which the caller charges.
int64_t queue_settle(struct queue *queue, const void *lock, int64_t now_ns);
void queue_note_holder(struct queue *queue, const void *lock, struct charge *holder);

// In a forked child.
void queues_forget(void);
