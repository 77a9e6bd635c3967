// What a look at one of glibc's locks tells. The members are its ABI: initialisers compile them
// into programs, and debuggers and other processes read them.
#pragma once

#include <linux/futex.h>
#include <pthread.h>
#include <stdbool.h>
#include <threads.h>

// In its kind.
enum { MUTEX_TYPE = 3, MUTEX_ROBUST = 16, MUTEX_INHERITS = 32, MUTEX_PROTECTS = 64 };
enum { MUTEX_SHARED = 128 };
// In its futex.
enum { MUTEX_HELD_WITHOUT_SLEEPERS = 1, MUTEX_BELOW_CEILING = (1 << 19) - 1 };

#define PEEK(member) __atomic_load_n(&(member), __ATOMIC_RELAXED)

struct lock_state {
    bool wakes_nobody;  // when it is released now; false if that is not known
    bool is_shared;     // other processes may use it
    bool hides_readers; // without an owner, those may be in any process
    pid_t owner;        // a thread, or 0
};

// A robust mutex still names an owner that has died, but not in its futex.
static inline pid_t owner_of_mutex(const pthread_mutex_t *mutex)
{
    return mutex->__data.__kind & MUTEX_ROBUST ? PEEK(mutex->__data.__lock) & FUTEX_TID_MASK
                                               : PEEK(mutex->__data.__owner);
}

// Whether the thread `caller` would have to wait.
static inline bool mutex_is_busy(const pthread_mutex_t *mutex, pid_t caller)
{
    int kind = mutex->__data.__kind, futex = PEEK(mutex->__data.__lock);
    return (kind & MUTEX_PROTECTS ? futex & MUTEX_BELOW_CEILING : futex) &&
           ((kind & MUTEX_TYPE) != PTHREAD_MUTEX_RECURSIVE || owner_of_mutex(mutex) != caller);
}

// Only the outermost release of a recursive mutex ends a holding.
static inline struct lock_state state_of_mutex(const pthread_mutex_t *mutex)
{
    bool is_shared = mutex->__data.__kind & MUTEX_SHARED;
    bool has_no_sleepers = !is_shared && PEEK(mutex->__data.__lock) == MUTEX_HELD_WITHOUT_SLEEPERS;
    return (struct lock_state){.wakes_nobody = has_no_sleepers || mutex->__data.__count > 1,
                               .is_shared = is_shared,
                               .owner = is_shared ? owner_of_mutex(mutex) : 0};
}

static inline struct lock_state state_of_c11_mutex(const mtx_t *mutex)
{
    return state_of_mutex((const pthread_mutex_t *)mutex);
}

static inline struct lock_state state_of_rwlock(const pthread_rwlock_t *lock)
{
    bool is_shared = lock->__data.__shared;
    return (struct lock_state){.is_shared = is_shared,
                               .hides_readers = is_shared,
                               .owner = is_shared ? PEEK(lock->__data.__cur_writer) : 0};
}
