// What an exported page holds in place of a server: the weightiest part of every view, within a
// fixed size. share/viewer/data/snapshot.js reads it, and describes the parts.
#pragma once

#include "hpcmerge/report/common/report.h"

// The page unpacks each only when it first needs it.
struct snapshot_part {
    char *id;
    GBytes *bytes; // a zlib stream
};

// An array of snapshot_part, or NULL after a failure. Free with g_array_unref.
GArray *snapshot_take(const struct report *report, struct error *err);
