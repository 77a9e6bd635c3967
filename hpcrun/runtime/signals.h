// The signals that carry samples. The program cannot block, catch or wait for one of them: its
// calls are answered as if it had, and what it sends itself with that number still reaches it.
#pragma once

#include "hpcrun/state/thread.h"

#include <ucontext.h>

// Far from SIGRTMIN, where programs start counting, and from SIGRTMAX, where tools do.
#define TIMER_SIGNAL (SIGRTMIN + 19)

// Whether a signal is a sample, and not the program's.
typedef bool sample_test(const siginfo_t *info);

// Runs inside hpcrun (see thread_enter) on the thread's own stack, with every signal blocked and
// errno saved. It also runs while sampling is off, to keep its readings fresh: it must then charge
// nothing. `thread` is NULL if the signal found current_thread already inside.
typedef void sample_handler(struct thread *thread, siginfo_t *info, ucontext_t *context);

// From a source's process_start. With a NULL `handler`, samples go to the one that a library such
// as PAPI then gives to sigaction from inside hpcrun; that one has to enter the thread itself.
void signals_claim(int number, sample_test *is_sample, sample_handler *handler);

// The rest is for the wrappers of the program's calls.

// The part of a set that the kernel uses.
static inline uint64_t signal_bits(const sigset_t *set)
{
    return set->__val[0];
}

extern uint64_t claimed_signals;

struct thread_signals {
    uint64_t hidden;   // claimed ones that the program believes to be blocked
    uint64_t deferred; // those of them that really are, because one of the program's is pending
    volatile unsigned samples_taken, handlers_run; // the latter are the program's
};
extern THREAD_LOCAL struct thread_signals thread_signals;

bool signals_is_sample(const siginfo_t *info);

// Unblocks the claimed signals of a thread that has inherited `hidden`.
void signals_start_thread(uint64_t hidden);

// Notes what the program believes after sigprocmask(how, set). Returns the set for the kernel.
uint64_t signals_hide(int how, uint64_t set);

// `set` without the claimed signals, in `copy`. NULL stays NULL.
const sigset_t *signals_without_claimed(const sigset_t *set, sigset_t *copy);

// True if sigaction's caller is the library that the signal was claimed for, and has been served.
bool signals_serve_library(int number, const struct sigaction *action, struct sigaction *old);
