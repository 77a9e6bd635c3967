// Turns a thread's stack into a node of its tree. hpcrun's own frames are left out.
// Every function here is called inside hpcrun (see thread_enter), by the thread that it concerns.
#pragma once

#include "libcommon/guest/outcomes.h"

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

struct thread;

struct call_path {
    uint32_t node; // CCT_NONE if the tree has no room
    bool partial;
    uint8_t reason; // enum partial_reason
};

// Signal-safe. The path that a signal interrupted.
struct call_path call_path_of_signal(struct thread *thread, const ucontext_t *context);
// Signal-safe. The path that called into hpcrun.
struct call_path call_path_of_caller(struct thread *thread);

// Once for each program, when the measurement file is open and before the first thread starts.
void call_path_process_start(void);
// Before a thread's first sample. `thread->unwinder` is NULL unless the state is being reused.
void call_path_thread_start(struct thread *thread);
// In a forked child, before its thread starts afresh. Locks that other threads held are stale.
void call_path_after_fork(void);
