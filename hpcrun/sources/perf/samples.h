// Turns a group's records into values in the thread's tree.
// Signal-safe.
#pragma once

#include "hpcrun/runtime/sample.h"
#include "hpcrun/sources/perf/counters.h"

// Takes the records before `end`, and charges them to `path`. Returns the last sample's node, or
// CCT_NONE.
uint32_t perf_samples_charge(struct thread *thread, const struct event *leader, uint64_t end,
                             struct call_path path);

// Takes all records without charging them: hpcrun caused them itself, or sampling is paused.
// This does not change the tree's shape, so it may interrupt code that does.
void perf_samples_drop(struct thread *thread, const struct event *leader);

// Before the group is closed: charges what a full ring lost, if no later record has told of it.
void perf_samples_finish(struct thread *thread, const struct event *leader);

static inline struct counter *perf_group_of(struct thread *thread, const struct event *leader)
{
    return (struct counter *)thread->sources[SOURCE_PERF] + leader->leader;
}
