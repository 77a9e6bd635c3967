// Under REALTIME, threads that sleep in MPI's event loops outweigh the program. A query leaves such
// threads out, so every view and format has the same threads and the same total.
#pragma once

#include "libcommon/analysis/views/query.h"

// Moves the idle threads from `selected` to `idle`, if their part of the first metric is notable or
// `is_forced`. Which threads are idle (threads.h) is decided over the whole run, so that ranks and
// time windows add up to it. No costs of the query may exist yet.
void idle_threads_leave_out(struct query *query, bool is_forced);

// What the threads that were left out cost in the first metric, within the query's time.
double idle_threads_cost(const struct query *query);
// Such as "without 4 idle threads (1.20 s)", or NULL if none were left out. Free with g_free.
char *idle_threads_describe(const struct query *query);
