// Follows the locks of POSIX and C11. Each is tried first, and only a busy one costs more.
#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/locks/held.h"
#include "hpcrun/sources/locks/locks.h"
#include "hpcrun/sources/locks/queues.h"
#include "hpcrun/sources/locks/wrappers/glibc_locks.h"
#include "libcommon/primitives/clock.h"

#include <pthread.h>
#include <threads.h>

#if !__GLIBC_PREREQ(2, 30)
int pthread_mutex_clocklock(pthread_mutex_t *lock, clockid_t clock, const struct timespec *end);
int pthread_rwlock_clockrdlock(pthread_rwlock_t *lock, clockid_t clock, const struct timespec *end);
int pthread_rwlock_clockwrlock(pthread_rwlock_t *lock, clockid_t clock, const struct timespec *end);
int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *lock, clockid_t clock,
                           const struct timespec *end);
#endif

// glibc runs these clean-ups when their frame is left by longjmp, as well as by cancellation.
void _pthread_cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*routine)(void *),
                           void *argument);
void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *buffer, int execute);

_Static_assert(thrd_success == 0, "C11's functions succeed as POSIX's do");

enum attempt { ATTEMPT_TAKEN, ATTEMPT_BUSY, ATTEMPT_UNTRIED };

static inline bool has_taken(int result)
{
    return result == 0 || result == EOWNERDEAD;
}

static inline enum attempt attempt_of(int result)
{
    return result == 0 ? ATTEMPT_TAKEN : ATTEMPT_BUSY;
}

// To try a robust mutex, or one with a priority protocol, can change it even if that fails. So
// those are only looked at.
static inline enum attempt try_mutex(pthread_mutex_t *mutex)
{
    if (!(mutex->__data.__kind & (MUTEX_ROBUST | MUTEX_INHERITS | MUTEX_PROTECTS)))
        return attempt_of(NEXT(pthread_mutex_trylock)(mutex));
    const struct thread *thread = hpcrun_current_thread;
    return thread && mutex_is_busy(mutex, thread->tid) ? ATTEMPT_BUSY : ATTEMPT_UNTRIED;
}

// A call with any other limit may fail even on a free lock.
static bool is_valid(clockid_t clock, const struct timespec *end)
{
    return (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC) && end && end->tv_nsec >= 0 &&
           end->tv_nsec < NS_PER_SECOND;
}

// A spin lock does not say whether it is shared, so those that were made private are remembered,
// as far as there is room.
static const pthread_spinlock_t **place_of_private(const pthread_spinlock_t *lock)
{
    enum { PLACES = 512 };
    static const pthread_spinlock_t *places[PLACES];
    return &places[hash_mix(0, (uintptr_t)lock) % PLACES];
}

WRAPPER(int, pthread_spin_init, (pthread_spinlock_t * lock, int sharing))
{
    *place_of_private(lock) = sharing == PTHREAD_PROCESS_PRIVATE ? lock : NULL;
    return NEXT(pthread_spin_init)(lock, sharing);
}

static inline struct lock_state state_of_spin_lock(const pthread_spinlock_t *lock)
{
    return (struct lock_state){.is_shared = *place_of_private(lock) != lock};
}

#define STATE_OF(lock)                                                                             \
    _Generic(lock, pthread_mutex_t *                                                               \
             : state_of_mutex, mtx_t *                                                             \
             : state_of_c11_mutex, pthread_rwlock_t *                                              \
             : state_of_rwlock, pthread_spinlock_t *                                               \
             : state_of_spin_lock)(lock)

static bool is_in_other_process(struct lock_state state)
{
    if (state.owner <= 0)
        return state.hides_readers;
    return RAW_SYSCALL(tgkill, RAW_SYSCALL(getpid), state.owner, 0) == -ESRCH;
}

#define IS_IDLE(lock) queue_is_idle(queue_of((const void *)(lock)))

// The rest is a function apart, so that taking a free lock saves few registers.
#define LOCK(name, first_attempt, parameters, arguments)                                           \
    __attribute__((noinline)) static int rest_of_##name(enum attempt attempt,                      \
                                                        struct lock_call call, LIST parameters)    \
    {                                                                                              \
        int result = 0;                                                                            \
        if (attempt == ATTEMPT_BUSY) {                                                             \
            struct _pthread_cleanup_buffer cleanup;                                                \
            _pthread_cleanup_push(&cleanup, hpcrun_lock_wait_failed, (void *)lock);                \
            hpcrun_lock_wait_begin((const void *)lock, is_in_other_process(STATE_OF(lock)));       \
            result = CALL_NEXT(name, arguments);                                                   \
            _pthread_cleanup_pop(&cleanup, !has_taken(result));                                    \
        } else if (attempt == ATTEMPT_UNTRIED) {                                                   \
            result = CALL_NEXT(name, arguments);                                                   \
        }                                                                                          \
        if (has_taken(result))                                                                     \
            hpcrun_lock_acquired((const void *)lock, call, STATE_OF(lock).is_shared);              \
        return result;                                                                             \
    }                                                                                              \
    WRAPPER(int, name, parameters)                                                                 \
    {                                                                                              \
        enum attempt attempt = first_attempt;                                                      \
        if (attempt == ATTEMPT_TAKEN && (!STATE_OF(lock).is_shared || IS_IDLE(lock)) &&            \
            held_locks_push(held_locks_of_caller(), (const void *)lock, LOCK_CALL_HERE))           \
            return 0;                                                                              \
        return rest_of_##name(attempt, LOCK_CALL_HERE, LIST arguments);                            \
    }
#define LIST(...) __VA_ARGS__
// NOLINTBEGIN(bugprone-macro-parentheses): `type` is one.
#define PLAIN_LOCK(name, type, attempt) LOCK(name, attempt, (type * lock), (lock))
#define TRY_LOCK(name, type) PLAIN_LOCK(name, type, ATTEMPT_UNTRIED)
#define TIMED_LOCK(name, type, attempt)                                                            \
    LOCK(name, is_valid(CLOCK_REALTIME, end) ? (attempt) : ATTEMPT_UNTRIED,                        \
         (type * lock, const struct timespec *end), (lock, end))
#define CLOCKED_LOCK(name, type, attempt)                                                          \
    LOCK(name, is_valid(clock, end) ? (attempt) : ATTEMPT_UNTRIED,                                 \
         (type * lock, clockid_t clock, const struct timespec *end), (lock, clock, end))
#define UNLOCK(name, type)                                                                         \
    __attribute__((noinline)) static int rest_of_##name(type *lock, struct lock_call call)         \
    {                                                                                              \
        hpcrun_lock_releasing((const void *)lock, call);                                           \
        int result = NEXT(name)(lock);                                                             \
        hpcrun_lock_released();                                                                    \
        return result;                                                                             \
    }                                                                                              \
    WRAPPER(int, name, (type * lock))                                                              \
    {                                                                                              \
        if ((STATE_OF(lock).wakes_nobody || IS_IDLE(lock)) &&                                      \
            held_locks_pop(held_locks_of_caller(), (const void *)lock))                            \
            return NEXT(name)(lock);                                                               \
        return rest_of_##name(lock, LOCK_CALL_HERE);                                               \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define FAMILY(prefix, what, type, attempt)                                                        \
    PLAIN_LOCK(prefix##what, type, attempt)                                                        \
    TRY_LOCK(prefix##try##what, type)                                                              \
    TIMED_LOCK(prefix##timed##what, type, attempt)                                                 \
    CLOCKED_LOCK(prefix##clock##what, type, attempt)

FAMILY(pthread_mutex_, lock, pthread_mutex_t, try_mutex(lock))
UNLOCK(pthread_mutex_unlock, pthread_mutex_t)

FAMILY(pthread_rwlock_, rdlock, pthread_rwlock_t, attempt_of(NEXT(pthread_rwlock_tryrdlock)(lock)))
FAMILY(pthread_rwlock_, wrlock, pthread_rwlock_t, attempt_of(NEXT(pthread_rwlock_trywrlock)(lock)))
UNLOCK(pthread_rwlock_unlock, pthread_rwlock_t)

PLAIN_LOCK(pthread_spin_lock, pthread_spinlock_t, attempt_of(NEXT(pthread_spin_trylock)(lock)))
TRY_LOCK(pthread_spin_trylock, pthread_spinlock_t)
UNLOCK(pthread_spin_unlock, pthread_spinlock_t)

PLAIN_LOCK(mtx_lock, mtx_t, attempt_of(NEXT(mtx_trylock)(lock)))
TIMED_LOCK(mtx_timedlock, mtx_t, attempt_of(NEXT(mtx_trylock)(lock)))
TRY_LOCK(mtx_trylock, mtx_t)
UNLOCK(mtx_unlock, mtx_t)

// A wait on a condition is idleness. It only ends a holding of the mutex, and begins the next.
#define CONDITION(name, real, parameters, arguments)                                               \
    WRAPPER(int, name, parameters)                                                                 \
    {                                                                                              \
        struct lock_call acquisition = hpcrun_lock_releasing(lock, LOCK_CALL_HERE);                \
        hpcrun_lock_released();                                                                    \
        int result = real arguments;                                                               \
        if (result != EPERM && result != ENOTRECOVERABLE)                                          \
            hpcrun_lock_acquired(lock, acquisition, STATE_OF(lock).is_shared);                     \
        return result;                                                                             \
    }
#define POSIX_CONDITIONS(suffix, other_version, version)                                           \
    CONDITION(pthread_cond_wait##suffix,                                                           \
              NEXT_OF_VERSION(pthread_cond_wait, other_version, version),                          \
              (pthread_cond_t * condition, pthread_mutex_t * lock), (condition, lock))             \
    CONDITION(pthread_cond_timedwait##suffix,                                                      \
              NEXT_OF_VERSION(pthread_cond_timedwait, other_version, version),                     \
              (pthread_cond_t * condition, pthread_mutex_t * lock, const struct timespec *end),    \
              (condition, lock, end))

#ifdef __x86_64__
// Here glibc has two kinds of condition, which differ in layout, and a program is bound to one.
POSIX_CONDITIONS(_old, "GLIBC_2.3.2", "GLIBC_2.2.5")
POSIX_CONDITIONS(_new, "GLIBC_2.2.5", "GLIBC_2.3.2")
__asm__(".symver pthread_cond_wait_old, pthread_cond_wait@GLIBC_2.2.5\n"
        ".symver pthread_cond_wait_new, pthread_cond_wait@@GLIBC_2.3.2\n"
        ".symver pthread_cond_timedwait_old, pthread_cond_timedwait@GLIBC_2.2.5\n"
        ".symver pthread_cond_timedwait_new, pthread_cond_timedwait@@GLIBC_2.3.2");
#else
POSIX_CONDITIONS(, NULL, NULL)
#endif
CONDITION(pthread_cond_clockwait, NEXT(pthread_cond_clockwait),
          (pthread_cond_t * condition, pthread_mutex_t *lock, clockid_t clock,
           const struct timespec *end),
          (condition, lock, clock, end))
CONDITION(cnd_wait, NEXT(cnd_wait), (cnd_t * condition, mtx_t *lock), (condition, lock))
CONDITION(cnd_timedwait, NEXT(cnd_timedwait),
          (cnd_t * condition, mtx_t *lock, const struct timespec *end), (condition, lock, end))
