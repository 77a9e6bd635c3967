// The life of a measured thread.
#pragma once

#include "hpcrun/state/thread.h"

// Once for each program. Until thread_start_main the caller is inside hpcrun.
void threads_prepare(void);
// Has the threads of another copy of libc, which has these two functions, tell us of their end.
void threads_serve_libc(void *key_create, void *key_delete);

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
