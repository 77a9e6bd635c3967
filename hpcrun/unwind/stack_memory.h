// Reads words that a walk takes for parts of a stack, without ever faulting.
// Signal-safe.
#pragma once

#include "hpcrun/state/thread.h"

#include <string.h>

struct window {
    uintptr_t low, size;
};

static inline bool window_holds_word(struct window window, uintptr_t address)
{
    return address - window.low < window.size &&
           window.size - (address - window.low) >= sizeof address;
}

static inline uintptr_t load_word(uintptr_t address)
{
    uintptr_t word;
    memcpy(&word, (const void *)address, sizeof word);
    return word;
}

struct stack_memory {
    struct window own;   // as much of the thread's stack as it has been seen to use
    struct window other; // pages that were found readable in this walk
};

// For a thread that starts.
void stack_memory_init(struct stack_memory *memory, const struct thread *thread);
// Tells of a stack pointer that the thread really had. One that is deeper than any before costs a
// system call.
void stack_memory_reach(struct stack_memory *memory, const struct thread *thread, uintptr_t sp);
// Outside the thread's own stack, each new page costs a system call.
bool stack_memory_read(struct stack_memory *memory, uintptr_t address, uintptr_t *word);
