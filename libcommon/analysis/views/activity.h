// Tells work from waiting, by the frames on a context's call path.
#pragma once

#include "libcommon/formats/database/database.h"

enum activity {
    ACTIVITY_WORK,
    ACTIVITY_MPI,         // at or below a call into MPI
    ACTIVITY_OMP_BARRIER, // waiting for the other threads of a parallel region
    ACTIVITY_OMP_LOCK,    // waiting for a lock, a critical section or tasks
    ACTIVITY_OMP_IDLE,    // a worker waiting for serial code to end
    ACTIVITY_GIL,         // waiting for Python's global interpreter lock
    ACTIVITY_GPU,         // in a call that waits for a GPU
    ACTIVITY_LOCK,        // in a call that takes a POSIX lock; a condition's wait is none
    ACTIVITY_THREAD_WAIT, // for a condition, a POSIX barrier, a semaphore or another thread's end
    ACTIVITY_NONE, // the root, which in a trace means idle; <no thread>; MPI's or a GPU's threads
    ACTIVITY_COUNT
};

// An `enum activity` for each context. Free with g_free.
uint8_t *activity_classify(const struct database *db);

// "work", "MPI", "OpenMP barriers"...
const char *activity_name(enum activity activity);
