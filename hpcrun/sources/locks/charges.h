// Where the time of one call path and one lock is added up.
// Signal-safe. Charges are found inside hpcrun, by their thread, and never move.
#pragma once

#include "hpcrun/callpath/openmp/mutex_observer.h"
#include "hpcrun/state/thread.h"

enum { LOCK_WAIT, LOCK_WAIT_CAUSED }; // metrics, from the first

struct charge {
    double *seconds;
    struct keyed_amounts *amounts;
    struct keyed_amounts *awaited; // a waiter's: its count is the lock's address during a wait
};

// A thread's. Starts zeroed, but for the metric.
struct charges {
    struct pair_table known;
    uint32_t first_metric;
};

struct holding {
    const void *lock;
    struct lock_call acquisition, release;
};

// `node` is of the path that was found last. NULL if there is no room.
struct charge *charge_of_waiter(struct charges *charges, struct thread *thread, uint32_t node,
                                const void *lock);
// That path is the release's, and the charge goes to the line that acquired the lock.
struct charge *charge_of_holder(struct charges *charges, struct thread *thread, uint32_t node,
                                struct holding holding);

// To a holder's charge, from any thread. Accepts NULL.
void charge_add_caused(struct charge *charge, int64_t time_ns);
