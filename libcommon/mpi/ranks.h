// The processes that run one tool together. MPI is loaded only when there are several; otherwise
// there is one rank, and every collective call here still does the right thing.
//
// One thread at a time may call these. Messages have any size. A rank that waits sleeps. A failure
// of MPI itself ends all ranks, so nothing after ranks_start returns one.
#pragma once

#include "libcommon/messages/error.h"

#include <glib.h>
#include <stdint.h>

enum ranks_mode {
    RANKS_IF_LAUNCHED, // when a launcher's step has more than one task
    RANKS_ALWAYS,      // --mpi
    RANKS_NEVER,       // --no-mpi
};

// Call it once, before any thread starts. Tools started from here on never take themselves for
// ranks. If a launcher started several tasks but our MPI cannot join them, the first one warns and
// works alone.
bool ranks_start(enum ranks_mode mode, struct error *err);
// True in the other tasks of such a launch. They have nothing to do, and exit with success.
bool ranks_is_spare(void);
// Collective; the last call, on the thread that made the first.
void ranks_finish(void);
// Prints the error with this rank's number and ends every rank with status 1. Prefer ranks_agree,
// which lets the others clean up.
_Noreturn void ranks_abort(const struct error *err);

int ranks_self(void);
int ranks_count(void);

// Messages between two different ranks. Those from one sender arrive in order.
enum { RANKS_ANY = -1 };
// Waits until it has left, and every message posted before it.
void ranks_send(int to, const void *bytes, size_t size);
// Returns at once, and holds a reference to `message` until it has left.
void ranks_post(int to, GBytes *message);
// The next message from `from`, which may be RANKS_ANY. It is aligned like malloc's memory.
GBytes *ranks_receive(int from);

// The rest is collective: every rank calls it, in the same order.

// True if `ok` on every rank; also a barrier. Otherwise every rank's `err` becomes that of the
// lowest rank that failed, for rank 0 to print.
bool ranks_agree(bool ok, struct error *err);
// Copies rank 0's bytes to all.
void ranks_broadcast(void *bytes, size_t size);
// The same where only rank 0 knows the size; the others pass NULL. Returns a new reference.
GBytes *ranks_share(GBytes *message);

enum ranks_operation { RANKS_SUM, RANKS_MIN, RANKS_MAX, RANKS_OR };
// Replaces each value, on every rank, by its combination over all ranks.
void ranks_reduce(uint64_t *values, size_t count, enum ranks_operation operation);
// Replaces each value by its sum over the lower ranks (0 on rank 0): sizes become file offsets.
void ranks_sum_below(uint64_t *values, size_t count);
