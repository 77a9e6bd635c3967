// What one member of a team does at each instant: it waits, it works, or it plays no part.
#pragma once

#include "libcommon/analysis/views/blame_teams.h"

// Processes disagree on a date by less, and a trace keeps it to the microsecond.
enum { JITTER_NS = 10000 };

// The dates first_ns + i * stride_ns, for each i below `count`.
struct instants {
    uint64_t first_ns, stride_ns, count;
    uint64_t step_ns; // between the samples in the traces; it divides the stride
};

enum part_played { PLAYS_NO_PART, PLAYS_WORKER, PLAYS_WAITER };

struct sighting {
    enum part_played part;
    uint32_t context;
    double weight; // from 0 to 1: how likely it is that a member without a sample does so
};

struct walk {
    const struct team_finder *finder;
    const struct blame_team *team;
    const struct db_trace *trace;
    struct instants instants;
    uint64_t first, end; // the instants at which it can play a part
    uint64_t records;    // those up to the last date that was asked about
    uint64_t tick_ns;    // see process_facts
    double sleep_share;  // of its time off the CPU
    bool infers_waits, waits_once_ended, is_visitor;
};

// `ended_wait` says that no member took over from another, so one that has ended waits for the
// rest.
struct walk walk_start(const struct team_finder *finder, const struct blame_team *team,
                       const struct db_trace *trace, struct instants instants, bool infers_waits,
                       bool ended_wait);
// Dates must not go back.
struct sighting walk_to(struct walk *walk, uint64_t date_ns);

static inline uint64_t instants_date(const struct instants *instants, uint64_t index)
{
    return instants->first_ns + index * instants->stride_ns;
}

// How many lie before a date.
static inline uint64_t instants_before(const struct instants *instants, uint64_t date_ns)
{
    return date_ns <= instants->first_ns
               ? 0
               : MIN((date_ns - instants->first_ns - 1) / instants->stride_ns + 1, instants->count);
}
