// How the inclusive cost of a row is spread over the run, in the first metric.
// Not for comparisons. One thread at a time may use the same costs here.
#pragma once

#include "libcommon/analysis/views/view.h"

// The chosen ranks of a run with several, and otherwise its threads. Idle threads are no peers.
struct spread_peers {
    bool are_ranks;
    uint32_t count;
};
struct spread_peers spread_peers(const struct costs *costs);

struct spread {
    double min, mean, max, deviation; // over the peers
};
bool spread_of_row(const struct view *view, const struct row *row, struct spread *spread,
                   struct error *err);

// Adds the row's cost in each peer to `by_peer`.
bool spread_by_peer(const struct view *view, const struct row *row, double *by_peer,
                    struct error *err);
// Such as "rank 3" or "thread 1". Free with g_free.
char *spread_peer_name(const struct costs *costs, uint32_t peer);
