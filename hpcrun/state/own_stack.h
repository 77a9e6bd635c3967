// Each thread's samples are handled on a stack of hpcrun's, since the program's may be nearly full
// or a coroutine's. It is the thread's sigaltstack whenever the program has not set a usable one.
// Signal-safe.
#pragma once

#include "hpcrun/state/thread.h"

// The lowest address of a new one, or 0 without memory. One thread at a time may call this.
uintptr_t own_stack_create(void);
void own_stack_assign(struct thread *thread, uintptr_t low);
void own_stack_destroy(struct thread *thread);

// For the calling thread. Installing returns 0 or a negated errno.
int own_stack_install(const struct thread *thread);
void own_stack_uninstall(void);
extern THREAD_LOCAL bool own_stack_is_installed; // cleared by whoever installs another

static inline bool own_stack_is_in_use(const struct thread *thread)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return thread->own_stack_low <= here && here < thread->own_stack_high;
}

// Calls `work` with the stack pointer at `top`. Signals must be blocked.
void call_on_stack(void *argument, void (*work)(void *), uintptr_t top);
