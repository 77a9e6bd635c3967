// Who waits for whom: the teams among the traces of one host. A thread can be in two, as the one
// that calls MPI for its rank and as a member of its OpenMP team.
#pragma once

#include "libcommon/formats/database/database.h"

#include <glib.h>

enum blame_team_kind {
    BLAME_RANKS,     // of each rank, the thread that calls MPI
    BLAME_OPENMP,    // a thread and the workers of its parallel regions
    BLAME_THREADS,   // those of a process that run the same routine
    BLAME_PROCESSES, // those that one parent started with the same command
    BLAME_DEVICE,    // those that give one GPU its work; see blame_devices.h
    BLAME_TEAM_KIND_COUNT
};

struct blame_team {
    enum blame_team_kind kind;
    GPtrArray *traces;
    // Of BLAME_THREADS. The main thread is a member while it runs that too.
    const struct db_function *routine;
    // Of BLAME_DEVICE: its streams' traces, and the dates between which it is in use.
    GPtrArray *streams;
    uint64_t from_ns, to_ns;
};

struct team_finder {
    const struct database *db;
    uint8_t *waits;                      // by context; see waits.h
    const struct db_function **routines; // by context: the user's first function, or the entry's
};

struct team_finder team_finder_new(const struct database *db);
void team_finder_clear(struct team_finder *finder);

// Orders pointers to traces by run, host, rank and process. With `hosts_only`, by the first two.
int blame_compare_traces(const struct database *db, const struct db_trace *a,
                         const struct db_trace *b, bool hosts_only);

// An array of struct blame_team, from the traces of one host in that order. It reads only a few
// records of each. Any thread may call this.
GArray *blame_teams_of(const struct team_finder *finder, const struct db_trace *const *traces,
                       uint32_t count, bool only_ranks);

// Whether the context lies in a call of the function.
bool context_is_within(const struct database *db, uint32_t context,
                       const struct db_function *function);

// Whether one parent started both with the same command, as it does the workers of a pool.
bool processes_are_siblings(const struct process_facts *a, const struct process_facts *b);
