// What each thread spent on work and on waiting, and which threads belong in a mean.
#pragma once

#include "libcommon/analysis/views/activity.h"
#include "libcommon/analysis/views/costs.h"

#define NO_PEER UINT32_MAX

// In the first metric; all zero for a profile that was not chosen.
struct thread_cost {
    double total;
    double by_activity[ACTIVITY_COUNT];
    bool is_active; // as opposed to an idle helper, or a stream without a cost
    uint32_t peer;  // or NO_PEER
};

// Peers are the chosen ranks of a run with several, ascending, and otherwise its active threads, or
// its streams if the metric is theirs.
struct thread_table {
    struct thread_cost *threads; // by profile
    uint32_t *order;             // the chosen profiles, by rank and then thread
    uint32_t *peer_profiles;     // one of each peer
    uint8_t *activities;         // by context
    uint32_t active_count, rank_count, peer_count;
    uint32_t stream_count; // of the chosen profiles; `active_count` has none of them
    bool peers_are_ranks;
    double total, by_activity[ACTIVITY_COUNT];           // of the active threads
    double wall_seconds, cpu_seconds, preempted_seconds; // of the active threads; 0 if not known
};

// Lives as long as `costs`.
const struct thread_table *thread_table_of(const struct costs *costs, struct error *err);
void thread_table_free(struct thread_table *table);
