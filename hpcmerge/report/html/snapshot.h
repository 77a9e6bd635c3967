// What an exported page holds in place of a server: the weightiest part of every view, within a
// fixed size. share/viewer/data/snapshot.js reads it.
#pragma once

#include "hpcmerge/report/common/report.h"

// Both are zlib streams.
struct snapshot {
    GBytes *answers;
    GBytes *tile; // NULL without traces
};

bool snapshot_take(struct snapshot *snapshot, const struct report *report, struct error *err);
// Accepts a zeroed struct.
void snapshot_clear(struct snapshot *snapshot);
