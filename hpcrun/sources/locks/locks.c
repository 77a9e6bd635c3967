// Taking a free lock only notes its address. Call paths are found when there is a wait: the
// waiter's before it blocks, and the holder's as it releases the lock.
#include "hpcrun/sources/locks/locks.h"

#include "hpcrun/runtime/sample.h"
#include "hpcrun/sources/locks/queues.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/recording/recording.h"

#include "libcommon/primitives/signal_safe.h"

enum { HELD_MAX = 16 };

struct thread_locks {
    uint32_t held_count;
    struct held_lock {
        struct keyed_amounts
            *stored; // whose count is the lock's address, so that a hung job has it
        struct lock_call call;
    } held[HELD_MAX];

    const void *awaited; // NULL unless it waits
    struct charge *wait;
    struct queue *queue;
    int64_t charged_ns; // up to when
    struct charges charges;
};

static uint32_t first_metric;

// NULL unless the program's own call is measured.
static inline struct thread_locks *locks_of_caller(void)
{
    struct thread *thread = current_thread;
    return thread_can_enter(thread) ? thread->sources[SOURCE_LOCKS] : NULL;
}

bool hpcrun_lock_wait_begin(const void *lock)
{
    struct thread_locks *locks = locks_of_caller();
    struct thread *thread = locks && !locks->awaited ? sample_enter() : NULL;
    if (!thread)
        return false;
    int saved_errno = errno;
    // First, since the holder may release the lock while we look for our path.
    locks->charged_ns = clock_now_ns();
    locks->queue = queue_join(lock, locks->charged_ns);
    locks->awaited = lock;
    struct registers here = registers_here();
    struct call_path path = call_path_into_runtime(thread, &here);
    sample_count(thread, path, first_metric + LOCK_WAIT);
    locks->wait = charge_of_waiter(&locks->charges, thread, path.node, lock);
    if (locks->wait) {
        locks->wait->amounts->count++;
        locks->wait->awaited->count = (uintptr_t)lock;
    }
    errno = saved_errno;
    sample_leave(thread);
    return true;
}

static void charge_wait(struct thread_locks *locks, int64_t now_ns)
{
    if (locks->wait) {
        *locks->wait->seconds += (double)(now_ns - locks->charged_ns) * (1.0 / NS_PER_SECOND);
        locks->wait->amounts->time_ns += now_ns - locks->charged_ns;
    }
    locks->charged_ns = now_ns;
}

void hpcrun_lock_wait_end(enum wait_outcome outcome)
{
    struct thread_locks *locks = locks_of_caller();
    struct thread *thread = locks && locks->awaited ? thread_enter() : NULL;
    if (!thread)
        return;
    int64_t now_ns = clock_now_ns();
    charge_wait(locks, now_ns);
    if (locks->queue)
        queue_leave(locks->queue, locks->awaited, now_ns, outcome == WAIT_ACQUIRED);
    if (locks->wait)
        locks->wait->awaited->count = 0;
    locks->awaited = NULL;
    sample_leave(thread);
}

__attribute__((cold)) static bool add_slot(struct held_lock *held, uint32_t number)
{
    struct thread *thread = thread_enter();
    held->stored = profile_keyed_amounts(&thread->profile, CCT_TOP,
                                         (struct value_key){KEY_LOCK_HELD, .value = number});
    sample_leave(thread);
    return held->stored;
}

void hpcrun_lock_acquired(const void *lock, struct lock_call call)
{
    struct thread_locks *locks = locks_of_caller();
    if (!locks)
        return;
    // The newest takes the last place, which may be that of a lock that another thread released.
    uint32_t number = locks->held_count - (locks->held_count == HELD_MAX);
    struct held_lock *held = &locks->held[number];
    if (!held->stored && !add_slot(held, number))
        return;
    held->stored->count = (uintptr_t)lock;
    held->call = call;
    locks->held_count = number + 1;
}

static inline struct held_lock *find_held(struct thread_locks *locks, const void *lock)
{
    for (uint32_t i = locks->held_count; i > 0; i--)
        if (locks->held[i - 1].stored->count == (uintptr_t)lock)
            return &locks->held[i - 1];
    return NULL;
}

bool lock_is_held_by_caller(const void *lock)
{
    struct thread_locks *locks = locks_of_caller();
    return locks && find_held(locks, lock);
}

__attribute__((noinline)) static void charge_holder(struct thread_locks *locks, struct queue *queue,
                                                    struct holding holding)
{
    int64_t now_ns = clock_now_ns();
    struct thread *thread = queue_is_worth_settling(queue, now_ns) ? thread_enter() : NULL;
    if (!thread)
        return;
    int saved_errno = errno;
    int64_t owed_ns = queue_settle(queue, holding.lock, now_ns);
    struct registers here = registers_here();
    struct call_path path = call_path_into_runtime(thread, &here);
    struct charge *charge = charge_of_holder(&locks->charges, thread, path.node, holding);
    queue_note_holder(queue, holding.lock, charge);
    charge_add_caused(charge, owed_ns);
    errno = saved_errno;
    sample_leave(thread);
}

struct lock_call hpcrun_lock_releasing(const void *lock, struct lock_call call)
{
    struct thread_locks *locks = locks_of_caller();
    if (!locks)
        return call;
    struct held_lock *held = find_held(locks, lock);
    struct lock_call acquisition = held ? held->call : call;
    if (held) {
        struct held_lock *last = &locks->held[--locks->held_count];
        if (held != last) {
            held->stored->count = last->stored->count;
            held->call = last->call;
        }
        last->stored->count = 0;
    }
    struct queue *queue = queue_of(lock);
    if (queue)
        charge_holder(locks, queue, (struct holding){lock, acquisition, call});
    return acquisition;
}

static bool start_process(const struct event_list *events)
{
    (void)events;
    struct metric_facts facts = {SAMPLING_EXACT, .unit = UNIT_SECONDS, .role = METRIC_LOCK_WAIT};
    first_metric = recording_add_metric("Lock Wait (sec)", "time spent waiting for locks", facts);
    facts.role = METRIC_LOCK_CAUSED;
    recording_add_metric("Lock Wait Caused (sec)", "that time, at the call path that held the lock",
                         facts);
    mutex_observer = &openmp_locks;
    return true;
}

static void start_thread(struct thread *thread)
{
    if (!thread->sources[SOURCE_LOCKS])
        thread->sources[SOURCE_LOCKS] = arena_allocate(&thread->arena, sizeof(struct thread_locks));
    struct thread_locks *locks = thread->sources[SOURCE_LOCKS];
    if (!locks)
        return;
    locks->charges.first_metric = first_metric;
    locks->awaited = NULL;
    while (locks->held_count)
        locks->held[--locks->held_count].stored->count = 0;
}

// So that a wait which never ends has its time too.
static void at_sample(struct thread *thread, uint32_t node)
{
    (void)node;
    struct thread_locks *locks = thread->sources[SOURCE_LOCKS];
    if (locks && locks->awaited)
        charge_wait(locks, clock_now_ns());
}

static void after_fork(struct thread *inherited)
{
    (void)inherited;
    queues_forget();
}

const struct source locks_source = {
    .process_start = start_process,
    .thread_start = start_thread,
    .after_fork = after_fork,
    .at_sample = at_sample,
};
