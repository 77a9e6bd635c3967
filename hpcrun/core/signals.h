// The signals that carry samples. The program cannot block, catch or wait for one of them: its
// calls are answered as if it had, and what it sends itself with that number still reaches it.
#pragma once

#include "hpcrun/core/thread.h"

#include <ucontext.h>

// Far from SIGRTMIN, where programs start counting, and from SIGRTMAX, where tools do.
#define TIMER_SIGNAL (SIGRTMIN + 19)
#define PERF_SIGNAL (SIGRTMIN + 20)

// Runs inside hpcrun (see thread_enter) on the thread's own stack, with every signal blocked and
// errno saved. It also runs while sampling is off, to keep its readings fresh: it must then charge
// nothing. A signal that finds the thread already inside is counted as lost instead.
typedef void sample_handler(struct thread *thread, siginfo_t *info, ucontext_t *context);

// From a source's process_start. `handler` gets the signals whose si_code is SI_TIMER, SI_SIGIO
// or positive. A library that installs its own handler, as PAPI does, is left to do so while the
// thread is inside hpcrun: pass NULL for that.
void signals_claim(int number, sample_handler *handler);
