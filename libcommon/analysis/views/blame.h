// Charges the time that threads spend waiting to the code that they wait for. At each instant of
// the run's grid, the waiting of a team (blame_teams.h) is shared equally among its members that
// work. share/doc/waiting.md has the method and its limits.
//
// The samples of one host are taken together. Those of different hosts, and those that lie on no
// grid, are compared only where waits last several samples.
#pragma once

#include "libcommon/analysis/views/blame_teams.h"

enum { BLAME_ENOUGH_SAMPLES = 2 << 20 }; // for the shares that a report quotes

struct blame_request {
    uint64_t from_ns, to_ns; // since 1970; both 0 for the whole run
    uint64_t most_samples;   // to look at, by passing over instants evenly; 0 for no limit
    unsigned kinds;          // a bit for each kind of team; 0 for all
    // Under a CPU timer, a thread of a team that sleeps is otherwise taken to wait for the others.
    bool only_seen_waits;
    bool of_devices;  // the waiting of GPUs (blame_devices.h), in place of that of threads
    bool frees_pages; // of the traces, once they are read
};

// In seconds, of one thread at one context. Each pair comes once for each of the thread's teams.
struct blame_charge {
    uint32_t profile, context;
    enum blame_team_kind kind;
    double caused; // others' waiting
    double waited; // its own, while another member worked
};
typedef void blame_charge_fn(const struct blame_charge *charge, void *closure);

// In seconds, summed over threads.
struct blame_totals {
    double waiting;
    double too_short; // of that waiting: what samples that lie too far apart cannot explain
    double by_chance; // and what meets the others' work no differently than if it were unrelated
};

static inline bool blame_is_by_chance(struct blame_totals totals)
{
    return totals.by_chance > (totals.waiting - totals.too_short) / 2;
}

// All of it on the calling thread.
struct blame_totals blame_compute(const struct database *db, struct blame_request request,
                                  blame_charge_fn *take, void *closure);

// A sentence if the samples between those dates cannot tell what the ranks wait for, or else NULL.
const char *blame_caveat(const struct database *db, uint64_t from_ns, uint64_t to_ns);

// blame_compute in steps. Threads and processes may share out the hosts: all count theirs, add up
// their tallies, and then charge theirs.
struct blame *blame_new(const struct database *db, struct blame_request request);
void blame_free(struct blame *blame);
DEFINE_OWNER(blame, blame_free)

uint32_t blame_host_count(const struct blame *blame);
void blame_count_host(struct blame *blame, uint32_t host);
uint64_t *blame_tallies(struct blame *blame, size_t *count);
// Adds to `totals`. A thread's charges follow each other for each of its teams.
void blame_charge_host(const struct blame *blame, uint32_t host, blame_charge_fn *take,
                       void *closure, struct blame_totals *totals);
