// Follows the locks of POSIX and C11. Each is tried first, and only a busy one costs more.
#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/locks/locks.h"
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
// those are only looked at. The two members are glibc's ABI: its initialisers compile them into
// programs.
static inline enum attempt try_mutex(pthread_mutex_t *mutex)
{
    enum { ROBUST_OR_PRIORITY = 16 | 32 | 64 };
    if (!(mutex->__data.__kind & ROBUST_OR_PRIORITY))
        return attempt_of(NEXT(pthread_mutex_trylock)(mutex));
    return __atomic_load_n(&mutex->__data.__lock, __ATOMIC_RELAXED) ? ATTEMPT_BUSY
                                                                    : ATTEMPT_UNTRIED;
}

// A call with any other limit may fail even on a free lock.
static bool is_valid(clockid_t clock, const struct timespec *end)
{
    return (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC) && end && end->tv_nsec >= 0 &&
           end->tv_nsec < NS_PER_SECOND;
}

#define LOCK(name, first_attempt, parameters, arguments)                                           \
    WRAPPER(int, name, parameters)                                                                 \
    {                                                                                              \
        enum attempt attempt = first_attempt;                                                      \
        int result = 0;                                                                            \
        if (__builtin_expect(attempt != ATTEMPT_TAKEN, false)) {                                   \
            bool is_timed = attempt == ATTEMPT_BUSY && hpcrun_lock_wait_begin((const void *)lock); \
            result = CALL_NEXT(name, arguments);                                                   \
            if (is_timed)                                                                          \
                hpcrun_lock_wait_end(has_taken(result) ? WAIT_ACQUIRED : WAIT_FAILED);             \
        }                                                                                          \
        if (has_taken(result))                                                                     \
            hpcrun_lock_acquired((const void *)lock, LOCK_CALL_HERE);                              \
        return result;                                                                             \
    }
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
    WRAPPER(int, name, (type * lock))                                                              \
    {                                                                                              \
        hpcrun_lock_releasing((const void *)lock, LOCK_CALL_HERE);                                 \
        return NEXT(name)(lock);                                                                   \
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
        int result = real arguments;                                                               \
        if (result != EPERM && result != ENOTRECOVERABLE)                                          \
            hpcrun_lock_acquired(lock, acquisition);                                               \
        return result;                                                                             \
    }
#define NEWER(name) NEXT_OF_VERSION(name, "GLIBC_2.2.5", "GLIBC_2.3.2")

CONDITION(pthread_cond_wait, NEWER(pthread_cond_wait),
          (pthread_cond_t * condition, pthread_mutex_t *lock), (condition, lock))
CONDITION(pthread_cond_timedwait, NEWER(pthread_cond_timedwait),
          (pthread_cond_t * condition, pthread_mutex_t *lock, const struct timespec *end),
          (condition, lock, end))
CONDITION(pthread_cond_clockwait, NEXT(pthread_cond_clockwait),
          (pthread_cond_t * condition, pthread_mutex_t *lock, clockid_t clock,
           const struct timespec *end),
          (condition, lock, clock, end))
CONDITION(cnd_wait, NEXT(cnd_wait), (cnd_t * condition, mtx_t *lock), (condition, lock))
CONDITION(cnd_timedwait, NEXT(cnd_timedwait),
          (cnd_t * condition, mtx_t *lock, const struct timespec *end), (condition, lock, end))
