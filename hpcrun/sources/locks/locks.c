// Taking a free lock only notes its address. Call paths are found when there is a wait, and outside
// the lock: the waiter's before it blocks, and the holder's when it has let go.
#include "hpcrun/sources/locks/locks.h"

#include "hpcrun/runtime/sample.h"
#include "hpcrun/sources/locks/held.h"
#include "hpcrun/sources/locks/queues.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/recording/recording.h"

#include "libcommon/primitives/signal_safe.h"

struct thread_locks {
    struct held_locks held;

    const void *awaited; // NULL unless it waits
    bool has_joined;
    struct charge *wait;
    int64_t charged_ns; // up to when

    struct holding uncharged; // has a lock from a release until its path is found
    struct debt debt;
    struct charges charges;
};

static uint32_t first_metric;

// NULL unless the program's own call is measured.
static inline struct thread_locks *locks_of_caller(void)
{
    struct thread *thread = current_thread;
    return thread_can_enter(thread) ? thread->sources[SOURCE_LOCKS] : NULL;
}

void hpcrun_lock_wait_begin(const void *lock, bool is_held_by_other_process)
{
    struct thread_locks *locks = locks_of_caller();
    struct thread *thread = locks && !locks->awaited ? sample_enter() : NULL;
    if (!thread)
        return;
    int saved_errno = errno;
    struct registers here = registers_here();
    struct call_path path = call_path_into_runtime(thread, &here);
    sample_count(thread, path, first_metric + LOCK_WAIT);
    locks->wait = charge_of_waiter(&locks->charges, thread, path.node, lock);
    if (locks->wait) {
        locks->wait->amounts->count++;
        locks->wait->amounts->bytes += is_held_by_other_process;
        *locks->wait->awaited =
            (struct keyed_amounts){(uintptr_t)lock, is_held_by_other_process, 0};
    }
    // Last, so that our own work is not counted as waiting.
    locks->charged_ns = clock_now_ns();
    locks->has_joined = queue_join(lock, locks->charged_ns);
    locks->awaited = lock;
    errno = saved_errno;
    sample_leave(thread);
}

static void charge_wait(struct thread_locks *locks, int64_t now_ns)
{
    if (locks->wait) {
        *locks->wait->seconds += (double)(now_ns - locks->charged_ns) * (1.0 / NS_PER_SECOND);
        locks->wait->amounts->time_ns += now_ns - locks->charged_ns;
    }
    locks->charged_ns = now_ns;
}

static int64_t end_wait(struct thread_locks *locks)
{
    charge_wait(locks, clock_now_ns());
    if (locks->wait)
        *locks->wait->awaited = (struct keyed_amounts){0};
    locks->awaited = NULL;
    return locks->charged_ns;
}

void hpcrun_lock_wait_failed(void *lock)
{
    struct thread_locks *locks = locks_of_caller();
    struct thread *thread = locks && locks->awaited == lock ? thread_enter() : NULL;
    if (!thread)
        return;
    int64_t now_ns = end_wait(locks);
    if (locks->has_joined)
        queue_leave(lock, now_ns);
    sample_leave(thread);
}

__attribute__((cold)) static void make_room(struct held_locks *held)
{
    if (held->count == HELD_MAX) {
        held->count--; // The last place may be that of a lock that another thread has released.
        return;
    }
    struct thread *thread = thread_enter();
    struct keyed_amounts *stored = profile_keyed_amounts(
        &thread->profile, CCT_TOP, (struct value_key){KEY_LOCK_HELD, .value = held->count});
    held->each[held->count].stored = stored;
    held->stored_count += stored != NULL;
    sample_leave(thread);
}

static inline void acquire(struct thread_locks *locks, const void *lock, struct lock_call call,
                           bool is_shared, struct debt *claimer)
{
    bool has_waited = locks->awaited == lock;
    if (has_waited || claimer || (is_shared && queue_is_worth_settling(queue_of(lock)))) {
        struct thread *thread = thread_enter();
        int64_t now_ns = has_waited ? end_wait(locks) : 0;
        queue_take(lock,
                   (struct taking){has_waited && locks->has_joined, now_ns, is_shared, claimer});
        sample_leave(thread);
    }
    if (locks->held.count == locks->held.stored_count)
        make_room(&locks->held);
    held_locks_push(&locks->held, lock, call);
}

void hpcrun_lock_acquired(const void *lock, struct lock_call call, bool is_shared)
{
    struct thread_locks *locks = locks_of_caller();
    if (locks)
        acquire(locks, lock, call, is_shared, NULL);
}

static inline struct held_lock *find_held(struct held_locks *held, const void *lock)
{
    for (uint32_t i = held->count; i > 0; i--)
        if (held->each[i - 1].stored->count == (uintptr_t)lock)
            return &held->each[i - 1];
    return NULL;
}

static inline struct holding end_holding(struct held_locks *held, const void *lock,
                                         struct lock_call release)
{
    struct held_lock *found = find_held(held, lock);
    struct holding holding = {lock, found ? found->call : release, release};
    if (found) {
        struct held_lock *last = &held->each[--held->count];
        if (found != last) {
            found->stored->count = last->stored->count;
            found->call = last->call;
        }
        last->stored->count = 0;
    }
    return holding;
}

static inline void release(struct thread_locks *locks, struct holding holding)
{
    struct thread *thread = thread_enter();
    if (queue_release(holding.lock, &locks->debt, !holding.release.sp))
        locks->uncharged = holding;
    sample_leave(thread);
}

struct lock_call hpcrun_lock_releasing(const void *lock, struct lock_call call)
{
    struct thread_locks *locks = locks_of_caller();
    if (!locks)
        return call;
    struct holding holding = end_holding(&locks->held, lock, call);
    if (queue_is_worth_settling(queue_of(lock)))
        release(locks, holding);
    return holding.acquisition;
}

void hpcrun_lock_released(void)
{
    struct thread_locks *locks = locks_of_caller();
    struct thread *thread = locks && locks->uncharged.lock ? thread_enter() : NULL;
    if (!thread)
        return;
    int saved_errno = errno;
    struct registers here = registers_here();
    struct call_path path = call_path_into_runtime(thread, &here);
    queue_charge(locks->uncharged.lock, &locks->debt,
                 charge_of_holder(&locks->charges, thread, path.node, locks->uncharged));
    locks->uncharged.lock = NULL;
    errno = saved_errno;
    sample_leave(thread);
}

// A critical section cannot be tried, so the queue of an OpenMP lock also says who holds it.
static void on_openmp_request(const void *lock)
{
    struct thread_locks *locks = locks_of_caller();
    if (!locks || find_held(&locks->held, lock))
        return;
    struct thread *thread = thread_enter();
    bool is_free = queue_claim(lock, &locks->debt);
    sample_leave(thread);
    if (!is_free)
        hpcrun_lock_wait_begin(lock, false);
}

static void on_openmp_acquired(const void *lock, struct lock_call call)
{
    struct thread_locks *locks = locks_of_caller();
    if (!locks)
        return;
    bool is_known = queue_is_claimed_by(queue_of(lock), &locks->debt);
    acquire(locks, lock, call, false, is_known ? NULL : &locks->debt);
}

static void on_openmp_releasing(const void *lock, struct lock_call call)
{
    struct thread_locks *locks = locks_of_caller();
    if (!locks)
        return;
    struct holding holding = end_holding(&locks->held, lock, call);
    if (!find_held(&locks->held, lock))
        release(locks, holding);
}

static const struct mutex_observer openmp_locks = {on_openmp_request, on_openmp_acquired,
                                                   on_openmp_releasing, hpcrun_lock_released};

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
    while (locks->held.count)
        locks->held.each[--locks->held.count].stored->count = 0;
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
