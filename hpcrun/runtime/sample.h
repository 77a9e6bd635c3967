// How a source charges a value to the call path that a thread is in.
// Signal-safe.
//
// From a wrapper:                                From a sample handler (see signals.h):
//   struct thread *thread = sample_enter();
//   if (thread) {
//       path = call_path_of_caller(thread);      path = call_path_of_signal(thread, context);
//       sample_charge(thread, path, metric, n);  sample_charge(thread, path, metric, n);
//       sample_leave(thread);                    sample_finish(thread, event, path.node, ...);
//   }
#pragma once

#include "hpcrun/callpath/interface/call_path.h"
#include "hpcrun/runtime/process.h"
#include "hpcrun/state/thread.h"
#include "libcommon/primitives/masked_lock.h"
#include "libcommon/recording/values.h"

// Adds to a node without counting a sample. Accepts CCT_NONE.
static inline void sample_add(struct thread *thread, uint32_t node, uint32_t metric, double value)
{
    double *sum = value != 0 ? profile_values(&thread->profile, node, metric, 1) : NULL;
    if (sum)
        *sum += value;
}

// Counts one sample of `metric`, or one that was lost if the path has no node.
static inline void sample_count(struct thread *thread, struct call_path path, uint32_t metric)
{
    struct stored_profile *stored = thread->profile.stored;
    if (path.node == CCT_NONE) {
        stored->lost_samples++;
        return;
    }
    stored->samples[metric]++;
    if (path.partial)
        stored->partial[path.reason]++;
}

// Counts one sample of `metric`, and adds its value.
static inline void sample_charge(struct thread *thread, struct call_path path, uint32_t metric,
                                 double value)
{
    sample_count(thread, path, metric);
    sample_add(thread, path.node, metric, value);
}

// After an asynchronous sample of `event`: traces it if that is the traced event, and lets other
// sources read their counters. `now_ns` is from clock_now_ns. `interval_ns` is the time that is
// expected between samples; the trace shows a much longer gap as no activity. 0 shows no gaps.
void sample_finish(struct thread *thread, const struct event *event, uint32_t node, int64_t now_ns,
                   int64_t interval_ns);
