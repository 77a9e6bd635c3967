// What hpcrun keeps for a measured thread. It is never freed, and under `-m 1` passes with all
// that it points to, caches included, from a thread that has ended to a new one. The thread of a
// forked child gets a fresh one.
#pragma once

#include "hpcrun/state/next_function.h"
#include "hpcrun/state/source.h"
#include "libcommon/recording/profile.h"

#include <signal.h>
#include <sys/types.h>

// What a new thread gets from its creator.
struct thread_launch {
    void *routine, *argument;
    struct creation_context creation;
    uint64_t hidden_signals;
    size_t stack_size;
};

struct thread {
    // What a sample reads comes first.
    volatile sig_atomic_t inside; // hpcrun's own code is running: wrappers and samples stand back
    bool is_main;                 // its whole paths go under ROOT_MAIN, not ROOT_THREAD
    bool is_ending;               // it stays inside from now on
    uint64_t postponed_signals;   // the program's, blocked until it is no longer inside
    struct unwinder *unwinder;    // belongs to hpcrun/unwind; NULL at first
    // The stack that the thread began on. All of the program's frames lie below `stack_high`, and
    // memory is readable from any of them up to there. `stack_low` is as far as it may grow.
    uintptr_t stack_low, stack_high;
    uintptr_t own_stack_low, own_stack_high; // where sample handlers run
    struct profile profile;
    void *sources[SOURCE_COUNT]; // each belongs to its source; NULL at first

    struct region *spare_regions; // belong to hpcrun/callpath/openmp
    struct arena arena;
    pid_t tid;             // 0 between threads
    int64_t cpu_offset_ns; // from the thread's CPU clock to the profile's total
    int64_t cpu_read_ns;   // when that total was last brought up to date
    struct thread_launch launch;
    struct thread *next, *next_idle;
};

// NULL in a thread that is not measured.
extern THREAD_LOCAL struct thread *current_thread;

// Measured threads that have not ended. Signal-safe.
unsigned thread_live_count(void);

// Runs `work` on the thread's own roomy stack, where sample handlers already are. For rare, deep
// calls from a wrapper, whose caller may have little stack left; it then costs two system calls.
void thread_run_on_own_stack(struct thread *thread, void (*work)(void *), void *argument);

// Whether hpcrun's own code is the caller. A thread that it creates is not measured.
bool thread_is_inside(void);

// The rest is the life of a thread.

// Once for each program. Until thread_start_main the caller is inside hpcrun.
void threads_prepare(void);
// Measures the only thread of a new program or forked child, if the process is measured.
void thread_start_main(void);
// In a forked child: forgets every thread.
void threads_forget(void);

// The state for a thread that is about to be created, or NULL if there is no room. It goes to
// thread_start in that thread, or back to thread_release.
struct thread *thread_acquire(void);
void thread_release(struct thread *thread);
// Measures the calling thread until it ends, however it does.
void thread_start(struct thread *thread);

// Brings the CPU time of a running thread, or of all, up to date. Signal-safe.
void thread_update_cpu_time(struct thread *thread);
void threads_update_cpu_time(void);
// Every state of the process, through `next`. Signal-safe.
struct thread *threads_newest(void);
