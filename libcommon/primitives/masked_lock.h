// A lock for rare, short work that a sample handler may need too. Its holder has every signal
// blocked, so it can be neither re-entered nor suspended, and waiting for it cannot deadlock.
// Signal-safe.
#pragma once

#include "libcommon/primitives/raw_syscall.h"

#include <linux/futex.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// In the kernel's signal set, bit 0 is signal 1.
static inline uint64_t signal_bit(int number)
{
    return number >= 1 && number <= 64 ? UINT64_C(1) << (number - 1) : 0;
}

static inline uint64_t signal_mask_change(int how, uint64_t set)
{
    uint64_t old = 0;
    RAW_SYSCALL(rt_sigprocmask, how, &set, &old, sizeof set);
    return old;
}

// The lock without the mask, for work that no handler needs.
struct plain_lock {
    _Atomic uint32_t state;
};
enum { PLAIN_LOCK_FREE, PLAIN_LOCK_HELD, PLAIN_LOCK_AWAITED };

static inline bool plain_lock_try(struct plain_lock *lock)
{
    uint32_t expected = PLAIN_LOCK_FREE;
    return atomic_compare_exchange_strong(&lock->state, &expected, PLAIN_LOCK_HELD);
}

static inline void plain_lock_take(struct plain_lock *lock)
{
    if (plain_lock_try(lock))
        return;
    while (atomic_exchange(&lock->state, PLAIN_LOCK_AWAITED) != PLAIN_LOCK_FREE)
        RAW_SYSCALL(futex, &lock->state, FUTEX_WAIT_PRIVATE, PLAIN_LOCK_AWAITED, NULL);
}

static inline void plain_lock_release(struct plain_lock *lock)
{
    if (atomic_exchange(&lock->state, PLAIN_LOCK_FREE) == PLAIN_LOCK_AWAITED)
        RAW_SYSCALL(futex, &lock->state, FUTEX_WAKE_PRIVATE, 1);
}

// Starts zeroed. A forked child zeroes it again.
struct masked_lock {
    struct plain_lock plain;
    uint64_t holders_mask;
};

static inline void masked_lock_take(struct masked_lock *lock)
{
    uint64_t mask = signal_mask_change(SIG_SETMASK, UINT64_MAX);
    plain_lock_take(&lock->plain);
    lock->holders_mask = mask;
}

static inline void masked_lock_release(struct masked_lock *lock)
{
    uint64_t mask = lock->holders_mask;
    plain_lock_release(&lock->plain);
    signal_mask_change(SIG_SETMASK, mask);
}
