// What a thread waits for at a context, if for anything: the activities, and libc's blocking calls.
#pragma once

#include "libcommon/formats/database/database.h"

enum wait_kind {
    WAIT_NONE, // it works
    WAIT_MPI,
    WAIT_OPENMP, // at a barrier, or for serial code to end
    WAIT_LOCK,
    WAIT_THREADS, // for a condition, a barrier, a semaphore or another's end
    WAIT_CHILD,   // for a child process or a signal
    WAIT_POLL,
    WAIT_INPUT,
    WAIT_IDLE, // there is no thread, or only a helper of MPI
    WAIT_KIND_COUNT
};

// An `enum wait_kind` for each context. `origins` come from origin_classify. Free with g_free.
uint8_t *waits_classify(const struct database *db, const uint8_t *origins);
