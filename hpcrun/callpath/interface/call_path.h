// Turns a thread's stack into a node of its tree. hpcrun's own frames are left out, and so are the
// ones that start a process or a thread.
// Every function here is called inside hpcrun (see thread_enter), by the thread that it concerns.
#pragma once

#include "hpcrun/unwind/arch/arch.h"
#include "libcommon/recording/layout/outcomes.h"

struct cct;
struct thread;

struct call_path {
    uint32_t node; // CCT_NONE if the tree has no room
    bool partial;
    uint8_t reason;     // enum partial_reason
    bool is_repeatable; // it follows from the frames of the last walk alone
};

// Signal-safe. The path that a signal interrupted.
struct call_path call_path_of_signal(struct thread *thread, const ucontext_t *context);

// Signal-safe. The path of the live frame that has these registers, which are from registers_here.
struct call_path call_path_from(struct thread *thread, const struct registers *registers);
// The same, for a frame that an OpenMP runtime has called: the runtime's frames are left out too.
struct call_path call_path_into_runtime(struct thread *thread, const struct registers *registers);

// Signal-safe. The path that called into hpcrun; its leaf is the call. Each frame of ours on the
// way there costs as much as one of the program's.
__attribute__((always_inline)) static inline struct call_path
call_path_of_caller(struct thread *thread)
{
    struct registers here = registers_here();
    return call_path_from(thread, &here);
}

// Signal-safe. The path that call_path_of_signal found last, with its leaf at `code` if that is in
// the interrupted function, and otherwise as it is.
struct call_path call_path_move_leaf(struct thread *thread, struct call_path path, uintptr_t code);

// Signal-safe. Repeats the path to `node` of `tree`, which may be another thread's, in this
// thread's tree below `below`. Its root is left out, unless `below` is CCT_TOP. A repetition costs
// one probe.
uint32_t call_path_graft(struct thread *thread, const struct cct *tree, uint32_t node,
                         uint32_t below);

// Once for each program, when the measurement file is open and before the first thread starts.
void call_path_process_start(void);
// Before a thread's first sample. `thread->unwinder` is NULL unless the state is being reused.
void call_path_thread_start(struct thread *thread);
// In a forked child, before its thread starts afresh. Locks that other threads held are stale.
void call_path_after_fork(void);
