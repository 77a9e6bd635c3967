// The locks that the chosen threads waited for, and who holds those that are still awaited.
#pragma once

#include "libcommon/analysis/views/places.h"

struct lock_waits {
    char *name; // its variable's, or else its address
    double count, seconds, caused_seconds;
    bool was_held_elsewhere;      // a waiter found it held by another process
    bool is_awaited;              // at the end of the run
    GPtrArray *waiters, *holders; // keyed values
};

// A holder in another process is not charged, so it is known by what is left.
static inline bool lock_is_mostly_held_elsewhere(const struct lock_waits *lock)
{
    return lock->was_held_elsewhere && lock->caused_seconds < lock->seconds / 2;
}

struct locks {
    GArray *each;          // the most time first
    struct lock_waits all; // without a name
    struct keyed_values *keyed;
};

// The threads that MPI starts for itself are left out. Time windows do not apply.
struct locks *locks_compute(const struct costs *costs, struct error *err);
void locks_free(struct locks *locks);
DEFINE_OWNER(locks, locks_free)

// By profile, for those that were waiting at the end, such as "thread 1 waits for table, held by
// thread 2"; NULL for the others.
GPtrArray *locks_describe_awaited(const struct database *db, const struct keyed_values *keyed);
