// Finds the ranks or threads that share work, and the work that they share.
#pragma once

#include "libcommon/analysis/findings/common/builder.h"

struct member {
    uint32_t profile;  // of a rank, its thread that waits most in MPI
    double work;       // shared, in seconds; of a rank, its busiest thread's
    double other_work; // of a thread, what it does beside that
};

enum team_kind {
    TEAM_RANKS,
    TEAM_OPENMP,    // a thread and the workers of its parallel regions
    TEAM_POOL,      // the threads that ran the costliest start routine at the same time
    TEAM_PROCESSES, // those that one parent started with the same command, likewise
};

struct team {
    enum team_kind kind;
    enum activity waits_in; // where members wait for each other
    bool *shared;           // by context
    GArray *members;        // fewer than two if there is no such team; the rest is then not set
    const struct member *busiest, *idlest;
    double mean_work;
};

struct teams {
    struct team ranks;
    // Of one process: of those with several active threads, the one with the busiest. Without any
    // such team, a pool of processes.
    struct team threads;
};

// Whether the summary is of time, in several threads of one run, and over all of their code.
// If not, its teams have no members.
bool teams_are_comparable(const struct summary *summary);
bool teams_find(struct teams *teams, const struct summary *summary, struct error *err);
// Accepts a zeroed struct.
void teams_clear(struct teams *teams);

// "rank 3" or "thread 1". Free with g_free.
char *team_member_name(const struct summary *summary, const struct team *team,
                       const struct member *member);
// By profile, the member's threads. Free with g_free.
bool *team_member_profiles(const struct summary *summary, const struct team *team,
                           const struct member *member);
// Its time off the CPU; 0 if that is not known.
double team_member_blocked_seconds(const struct summary *summary, const struct member *member);
// The part of that, over the whole run, for which it was ready to run.
double team_member_preempted_seconds(const struct summary *summary, const struct member *member);
