#include "hpcrun/sources/locks/queues.h"

#include "libcommon/primitives/clock.h"

#include <string.h>

#include "libcommon/primitives/signal_safe.h"

enum { WORTH_SETTLING_NS = 20 * NS_PER_US, SPINS = 200 };

#define SET(member, value) atomic_store_explicit(&(member), value, memory_order_relaxed)

struct queue_bucket queue_buckets[QUEUE_BUCKETS];
static atomic_bool were_used;

// A guard is held for a few instructions, so sleeping for it is the last resort.
static struct queue_bucket *guard(const void *lock)
{
    struct queue_bucket *bucket = queue_bucket_of(lock);
    for (int i = 0; i < SPINS; i++)
        if (bucket->guard.state == PLAIN_LOCK_FREE && plain_lock_try(&bucket->guard))
            return bucket;
    plain_lock_take(&bucket->guard);
    return bucket;
}

static int64_t owed_at(const struct queue *queue, int64_t now_ns)
{
    int64_t since_ns = now_ns - queue->counted_ns; // Another thread may have read a later time.
    return queue->owed_ns + (since_ns > 0 ? since_ns * queue->waiter_count : 0);
}

static void count_until(struct queue *queue, int64_t now_ns)
{
    SET(queue->owed_ns, owed_at(queue, now_ns));
    if (now_ns > queue->counted_ns)
        SET(queue->counted_ns, now_ns);
}

// A free queue, or else one without waiters.
static struct queue *claim(struct queue_bucket *bucket, const void *lock)
{
    int best = -1;
    for (int i = QUEUES_PER_BUCKET - 1; i >= 0; i--)
        if (!bucket->locks[i] || (best < 0 && !bucket->queues[i].waiter_count))
            best = i;
    if (best < 0)
        return NULL;
    SET(bucket->queues[best].owed_ns, 0);
    bucket->queues[best].last_holder = NULL;
    SET(bucket->locks[best], lock);
    return &bucket->queues[best];
}

static void free_if_done(struct queue_bucket *bucket, struct queue *queue)
{
    if (!queue->waiter_count && !queue->owed_ns)
        SET(bucket->locks[queue - bucket->queues], NULL);
}

struct queue *queue_join(const void *lock, int64_t now_ns)
{
    if (!were_used)
        were_used = true;
    struct queue_bucket *bucket = guard(lock);
    struct queue *queue = queue_of(lock) ?: claim(bucket, lock);
    if (queue) {
        count_until(queue, now_ns);
        SET(queue->waiter_count, queue->waiter_count + 1);
        SET(queue->has_new_waiter, true);
    }
    plain_lock_release(&bucket->guard);
    return queue;
}

void queue_leave(struct queue *queue, const void *lock, int64_t now_ns, bool takes_over)
{
    struct queue_bucket *bucket = guard(lock);
    count_until(queue, now_ns);
    SET(queue->waiter_count, queue->waiter_count - 1);
    struct charge *holder = queue->last_holder;
    int64_t owed_ns = takes_over ? queue->owed_ns : 0;
    SET(queue->owed_ns, queue->owed_ns - owed_ns);
    free_if_done(bucket, queue);
    plain_lock_release(&bucket->guard);
    charge_add_caused(holder, owed_ns);
}

bool queue_is_worth_settling(const struct queue *queue, int64_t now_ns)
{
    return queue->has_new_waiter || !queue->waiter_count ||
           owed_at(queue, now_ns) >= WORTH_SETTLING_NS;
}

int64_t queue_settle(struct queue *queue, const void *lock, int64_t now_ns)
{
    struct queue_bucket *bucket = guard(lock);
    int64_t owed_ns = 0;
    if (queue_of(lock) == queue) {
        count_until(queue, now_ns);
        owed_ns = queue->owed_ns;
        SET(queue->owed_ns, 0);
        SET(queue->has_new_waiter, false);
        free_if_done(bucket, queue);
    }
    plain_lock_release(&bucket->guard);
    return owed_ns;
}

void queue_note_holder(struct queue *queue, const void *lock, struct charge *holder)
{
    struct queue_bucket *bucket = guard(lock);
    if (queue_of(lock) == queue)
        queue->last_holder = holder;
    plain_lock_release(&bucket->guard);
}

void queues_forget(void)
{
    if (atomic_exchange(&were_used, false))
        memset(queue_buckets, 0, sizeof queue_buckets);
}
