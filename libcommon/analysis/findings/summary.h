// The first screen about a run: what ran, where its time went, and what to do next.
#pragma once

#include "libcommon/analysis/views/query.h"

#include <jansson.h>

enum { SUMMARY_LIST_LENGTH = 10 };

// An object in the form that share/doc/exports.md describes:
//   title, metric {name, unit, multiplexed}, total, left_out
//   run {command, runs, hosts, processes, ranks, threads, active_threads, concurrent_threads,
//        samples, wall_seconds, ended}
//   metrics [{name, unit, value}]: the totals of the database's other metrics
//   programs [{name, value, percent}]: if several ran
//   time [{activity, seconds, percent, overlaps}]: the mean over the active threads
//   hot_path, lines, loops, functions, allocations, leaks, variables:
//       [{name, function, file, line, value, unit, percent, text, callee, callee_percent}]
//   findings [{kind, text}], doubts [{kind, text, remedy}]
// What is not known is null. Free with json_decref.
json_t *summary_compute(const struct query *query, struct error *err);
