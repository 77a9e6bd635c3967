#include "hpcrun/sources/locks/queues.h"

#include "libcommon/primitives/clock.h"

#include <string.h>
#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

enum { LITTLE_NS = 20 * NS_PER_US, WAKING_NS = 200 * NS_PER_US };
enum { SPINS = 10000, NAPS = 100000 };

#define SET(member, value) atomic_store_explicit(&(member), value, memory_order_relaxed)

struct queue_bucket hpcrun_lock_queues[QUEUE_BUCKETS];
static atomic_bool were_used;

// A guard is held for a few instructions, so its holder has lost its core if spinning fails. After
// seconds we take it over, since an asynchronous cancellation may have ended that thread.
static struct queue_bucket *guard(const void *lock)
{
    struct queue_bucket *bucket = queue_bucket_of(lock);
    while (atomic_exchange_explicit(&bucket->is_guarded, true, memory_order_acquire))
        for (int i = 0; bucket->is_guarded; i++) {
            if (i == SPINS + NAPS)
                return bucket;
            if (i >= SPINS)
                RAW_SYSCALL(nanosleep, &(struct timespec){.tv_nsec = LITTLE_NS});
        }
    return bucket;
}

static void unguard(struct queue_bucket **bucket)
{
    atomic_store_explicit(&(*bucket)->is_guarded, false, memory_order_release);
}

// Until the end of the block.
#define GUARD(lock)                                                                                \
    __attribute__((cleanup(unguard), unused)) struct queue_bucket *guarded = guard(lock)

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

static int64_t take_owed(struct queue *queue)
{
    int64_t owed_ns = queue->owed_ns;
    SET(queue->owed_ns, 0);
    return owed_ns;
}

static int need_of(const struct queue_bucket *bucket, int i)
{
    const struct queue *queue = &bucket->queues[i];
    return !bucket->locks[i] ? 0 : queue->is_held || queue->owed_ns ? 2 : 1;
}

// The lock's queue, or else the least needed of those without waiters, or NULL.
static struct queue *queue_for(const void *lock)
{
    struct queue *queue = queue_of(lock);
    if (queue)
        return queue;
    struct queue_bucket *bucket = queue_bucket_of(lock);
    int best = -1;
    for (int i = 0; i < QUEUES_PER_BUCKET; i++)
        if (!bucket->queues[i].waiter_count &&
            (best < 0 || need_of(bucket, i) < need_of(bucket, best)))
            best = i;
    if (best < 0)
        return NULL;
    if (!were_used)
        were_used = true;
    bucket->queues[best] = (struct queue){0};
    SET(bucket->locks[best], lock);
    return &bucket->queues[best];
}

bool queue_claim(const void *lock, struct debt *caller)
{
    GUARD(lock);
    struct queue *queue = queue_for(lock);
    if (!queue || queue_is_claimed_by(queue, caller))
        return true;
    if (queue->is_held || queue->waiter_count)
        return false;
    queue->is_held = true;
    queue->debtor = caller;
    return true;
}

bool queue_join(const void *lock, int64_t now_ns)
{
    GUARD(lock);
    struct queue *queue = queue_for(lock);
    if (!queue)
        return false;
    if (!queue->waiter_count)
        queue->was_released = false;
    count_until(queue, now_ns);
    SET(queue->waiter_count, queue->waiter_count + 1);
    queue->has_changed = true;
    return true;
}

static void leave(struct queue *queue, int64_t now_ns)
{
    count_until(queue, now_ns);
    // Others may have counted the caller as a waiter for longer than it was one.
    SET(queue->owed_ns, MAX(queue->owed_ns - (queue->counted_ns - now_ns), 0));
    SET(queue->waiter_count, queue->waiter_count - 1);
    queue->has_changed = true;
}

void queue_leave(const void *lock, int64_t now_ns)
{
    GUARD(lock);
    struct queue *queue = queue_of(lock);
    if (queue)
        leave(queue, now_ns);
}

// The shortest holdings end before they see their waiter, so the last one that did stands for them.
// Much time must not be guessed, nor any that may be another process's.
static bool is_last_holders(const struct queue *queue, int64_t owed_ns, bool is_shared)
{
    if (queue->is_held)
        return true;
    return is_shared ? queue->was_released && owed_ns < LITTLE_NS
                     : queue->was_released || owed_ns < WAKING_NS;
}

void queue_take(const void *lock, struct taking taking)
{
    GUARD(lock);
    struct queue *queue = taking.claimer ? queue_for(lock) : queue_of(lock);
    if (!queue)
        return;
    if (taking.has_joined)
        leave(queue, taking.now_ns);
    else if (queue->waiter_count)
        count_until(queue, clock_now_ns());
    int64_t owed_ns = take_owed(queue);
    if (owed_ns && is_last_holders(queue, owed_ns, taking.is_shared)) {
        if (queue->debtor)
            queue->debtor->ns += owed_ns;
        else
            charge_add_caused(queue->last_holder, owed_ns);
    }
    if (taking.claimer) {
        queue->is_held = true;
        queue->debtor = taking.claimer;
    }
}

bool queue_is_worth_settling(const struct queue *queue)
{
    return !queue_is_idle(queue) &&
           (queue->has_changed || owed_at(queue, clock_now_ns()) >= LITTLE_NS);
}

bool queue_release(const void *lock, struct debt *caller, bool is_late)
{
    GUARD(lock);
    struct queue *queue = queue_of(lock);
    if (!queue || (is_late && queue->debtor != caller)) // The next holder has settled for us.
        return caller->ns;
    queue->is_held = false;
    if (queue_is_idle(queue)) {
        queue->debtor = NULL;
        return caller->ns;
    }
    count_until(queue, clock_now_ns());
    caller->ns += take_owed(queue);
    queue->debtor = caller;
    queue->has_changed = false;
    queue->was_released = true;
    return true;
}

void queue_charge(const void *lock, struct debt *caller, struct charge *charge)
{
    {
        GUARD(lock);
        struct queue *queue = queue_of(lock);
        if (queue && queue->debtor == caller) {
            queue->debtor = NULL;
            queue->last_holder = charge;
        }
    }
    charge_add_caused(charge, atomic_exchange(&caller->ns, 0));
}

void queues_forget(void)
{
    if (atomic_exchange(&were_used, false))
        memset(hpcrun_lock_queues, 0, sizeof hpcrun_lock_queues);
}
