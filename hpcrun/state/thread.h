// What hpcrun keeps for a measured thread. It is never freed, and under `-m 1` passes with all
// that it points to, caches included, from a thread that has ended to a new one. The thread of a
// forked child gets a fresh one.
#pragma once

#include "hpcrun/state/holds.h"
#include "hpcrun/state/next_function.h"
#include "hpcrun/state/source.h"
#include "libcommon/primitives/masked_lock.h"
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
    bool is_forking;              // between hpcrun's own handlers for fork
    uint32_t waiting_node;        // within a call that waits for a GPU, its path; else CCT_TOP
    uint64_t postponed_signals;   // the program's, blocked until it is no longer inside
    struct unwinder *unwinder;    // belongs to hpcrun/unwind; NULL at first
    // The stack that the thread began on. All of the program's frames lie below `stack_high`, and
    // memory is readable from any of them up to there. `stack_low` is as far as it may grow.
    uintptr_t stack_low, stack_high;
    uintptr_t own_stack_low, own_stack_high; // where sample handlers run
    struct profile profile;
    void *sources[SOURCE_COUNT]; // each belongs to its source; NULL at first

    struct anchors *anchors;               // belong to hpcrun/callpath; NULL at first
    struct region *spare_regions;          // belong to hpcrun/callpath/openmp
    struct python_stack *python;           // belongs to hpcrun/callpath/python
    struct generated_functions *generated; // belong to hpcrun/callpath/generated
    struct arena arena;
    pid_t tid;             // 0 between threads
    int64_t cpu_offset_ns; // from the thread's CPU clock to the profile's total
    int64_t cpu_read_ns;   // when that total was last brought up to date
    int64_t affinity_lead; // how many more looks found the profile's CPUs than found others
    struct thread_launch launch;
    struct thread *next, *next_idle;
};

// NULL in a thread that is not measured.
extern THREAD_LOCAL struct thread *current_thread;
EXPORT extern THREAD_LOCAL struct thread *hpcrun_current_thread; // the same, for the other preloads

// Every state of the process, through `next`.
extern struct thread *_Atomic newest_thread;
// Measured threads that have not ended.
extern atomic_uint live_thread_count;
// The caller has no state yet, but is inside hpcrun.
extern THREAD_LOCAL bool is_starting_process;

// Since glibc 2.32. It counts the threads that are not measured too.
extern char __libc_single_threaded __attribute__((weak, visibility("default")));

static inline bool is_only_thread(void)
{
    return &__libc_single_threaded && __libc_single_threaded;
}

// Runs `work` on the thread's own roomy stack, where sample handlers already are. For rare, deep
// calls from a wrapper, whose caller may have little stack left; it then costs two system calls.
void thread_run_on_own_stack(struct thread *thread, void (*work)(void *), void *argument);

// Whether hpcrun's own code is the caller. A thread that it creates is not measured.
bool thread_is_inside(void);

// Whether the caller may record. In a forked child, handlers that were registered before ours run
// first, with a state that still writes into the parent's file.
static inline bool thread_can_enter(const struct thread *thread)
{
    return thread && !thread->inside && (!thread->is_forking || process_owns_state());
}

// Marks the calling thread as inside hpcrun, even while sampling is paused. NULL if it is already
// inside or is not measured.
static inline struct thread *thread_enter(void)
{
    struct thread *thread = current_thread;
    if (!thread_can_enter(thread))
        return NULL;
    thread->inside = true;
    atomic_signal_fence(memory_order_seq_cst);
    return thread;
}

static inline struct thread *sample_enter(void)
{
    return sampling_is_on() ? thread_enter() : NULL;
}

// Ends either kind of entry. Accepts NULL.
static inline void sample_leave(struct thread *thread)
{
    atomic_signal_fence(memory_order_seq_cst);
    if (!thread)
        return;
    thread->inside = false;
    atomic_signal_fence(memory_order_seq_cst);
    if (thread->postponed_signals)
        signal_mask_change(SIG_UNBLOCK,
                           __atomic_exchange_n(&thread->postponed_signals, 0, __ATOMIC_RELAXED));
}
