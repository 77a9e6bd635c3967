// How the OpenMP runtimes' locks and critical sections are reported to a source that wants them.
#pragma once

#include "hpcrun/state/next_function.h"

#include <stdbool.h>
#include <stdint.h>

// The program's call that takes or releases a lock. `sp` is 0 if a runtime reports it afterwards.
struct lock_call {
    uintptr_t return_address, sp;
};
#define LOCK_CALL_HERE                                                                             \
    ((struct lock_call){(uintptr_t)__builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa()})

struct mutex_observer {
    void (*request)(const void *lock); // The next follows, unless the caller has the lock already.
    void (*acquired)(const void *lock, struct lock_call call);
    void (*releasing)(const void *lock, struct lock_call call);
    void (*released)(void);
};

// NULL in most runs.
extern const struct mutex_observer *mutex_observer;
// The runtime reports by itself, so the functions that it offers to GCC's code must not.
extern bool has_tools_interface;

// Their addresses stand for the locks that GCC's runtime keeps to itself.
enum { MUTEX_CRITICAL, MUTEX_ATOMIC };
extern const char unnamed_mutexes[2];
