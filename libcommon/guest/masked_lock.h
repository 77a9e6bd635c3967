// A lock for rare, short work that a sample handler may need too. Its holder has every signal
// blocked, so it can be neither re-entered nor suspended, and waiting for it cannot deadlock.
// Signal-safe.
#pragma once

#include "libcommon/guest/raw_syscall.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

// The kernel's signal set: bit 0 is signal 1.
static inline uint64_t signal_mask_change(int how, uint64_t set)
{
    uint64_t old = 0;
    RAW_SYSCALL(rt_sigprocmask, how, &set, &old, sizeof set);
    return old;
}

// The lock without the mask, for work that no handler needs.
static inline void flag_take(atomic_bool *held)
{
    while (atomic_exchange_explicit(held, true, memory_order_acquire))
        RAW_SYSCALL(nanosleep, &(struct timespec){.tv_nsec = 1000}, NULL);
}

// Starts zeroed. A forked child zeroes it again.
struct masked_lock {
    atomic_bool held;
    uint64_t holders_mask;
};

static inline void masked_lock_take(struct masked_lock *lock)
{
    uint64_t mask = signal_mask_change(SIG_SETMASK, UINT64_MAX);
    flag_take(&lock->held);
    lock->holders_mask = mask;
}

static inline void masked_lock_release(struct masked_lock *lock)
{
    uint64_t mask = lock->holders_mask;
    atomic_store_explicit(&lock->held, false, memory_order_release);
    signal_mask_change(SIG_SETMASK, mask);
}
