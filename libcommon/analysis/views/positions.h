// Where each thread is now, or was when the run ended, and for how long: the ends of the traces.
#pragma once

#include "libcommon/analysis/views/query.h"
#include "libcommon/analysis/views/waits.h"

enum thread_state {
    STATE_WORKING,
    STATE_WAITING,
    STATE_UNSEEN, // it gives no samples: asleep under a CPU timer, or dead
    STATE_EXITED, // its process has, and others have not
};

// Threads that stand on one call path.
struct thread_group {
    enum thread_state state;
    enum wait_kind wait;
    uint32_t context; // the call that they are in, or their frame; ROOT_CONTEXT if they have exited
    uint32_t site;    // the line of the user's own code there, in the first of them
    bool is_call;     // `context` is a library's frame, called from `site`
    double seconds;   // the least for which any has been there
    GArray *profiles; // ascending
};

// An array of struct thread_group, the largest group first: of the threads that the query covers,
// at the end of its window. Helper threads of MPI and threads that have ended are left out.
GArray *positions_find(const struct query *query);

// The longest that a position's first thread stayed there before, in seconds.
double position_earlier_stay(const struct database *db, const struct thread_group *position);

// Whether each rank among `positions` has a thread at this one, or a working thread that was there
// in the later half of its stay.
bool position_has_all_ranks(const struct database *db, const GArray *positions,
                            const struct thread_group *position);

// Whether some process was killed or is still running.
bool run_was_cut_short(const struct database *db);

// Free these with g_free.
// "rank 3", "ranks 0-510", "ranks 0,2 threads 1-3".
char *position_members(const struct database *db, const struct thread_group *position);
// "MPI_Barrier (ring.c:23)", "solve (solve.c:40)".
char *position_place(const struct database *db, const struct thread_group *position);

const char *thread_state_name(enum thread_state state);
