// Signal-safe.
#include "hpcrun/runtime/sample.h"

#include "hpcrun/runtime/cpu_time.h"
#include "hpcrun/runtime/resident.h"
#include "hpcrun/runtime/sources.h"
#include "libcommon/primitives/clock.h"

#include "libcommon/primitives/signal_safe.h"

void sample_finish(struct thread *thread, const struct event *event, uint32_t node, int64_t now_ns,
                   int64_t interval_ns)
{
    thread->profile.stored->last_seen_ns = now_ns;
    if (event->traced)
        profile_trace(&thread->profile, node, now_ns, interval_ns);
    if (now_ns - thread->cpu_read_ns > CPU_TIME_AGE_MAX_NS)
        cpu_time_keep_fresh(thread, now_ns);
    resident_keep_fresh(thread, now_ns);
    SOURCES_CALL(at_sample, thread, node);
}
