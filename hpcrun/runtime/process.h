// The measured process: the start and the end of measuring it.
#pragma once

#include "hpcrun/settings/settings.h"
#include "hpcrun/state/holds.h"
#include "hpcrun/state/messages.h"
#include "libcommon/recording/layout/outcomes.h"

#include <stdatomic.h>

// Threads that sources run for themselves.
extern atomic_uint process_source_threads;

// Starts measuring, on the first call. That is normally before any other library's constructor; a
// wrapper that may come earlier still can call it, if malloc and dlopen are allowed there.
void process_start(void);

// Measured, and with no thread but the caller and hpcrun's own. Signal-safe.
bool process_has_one_thread(void);

// The handlers of fork.
void process_before_fork(void);
void process_after_fork_in_parent(void);
void process_after_fork_in_child(void);

// From the main thread: has `call` run first of all when that thread calls exit.
void process_before_exit_handlers(void (*call)(void *unused));

// Records how the process is ending and saves everything. Signal-safe.
void process_end(enum process_end end, int status);
// The same for an end that may not come: measuring goes on, and process_survive takes it back.
void process_expect_end(enum process_end end, int status);
void process_survive(void);

// Before a thread leaves by the exit system call: if it is the program's last, ends the process,
// which hpcrun's own threads would keep alive, and otherwise stops its sources. Signal-safe.
void process_exit_if_last_thread(int status);

// quick_exit's last handler is not told the status.
void process_note_quick_exit(int status);
