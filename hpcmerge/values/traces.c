#include "hpcmerge/values/traces.h"

#include "hpcmerge/phase.h"
#include "libcommon/database/writer/frame.h"
#include "libcommon/database/writer/trace_writer.h"
#include "libcommon/messages/progress.h"

enum { BATCH = 1 << 15 };

static void copy_trace(const struct plan *plan, const struct spooled_profile *trace,
                       struct shared_file *file, uint64_t at)
{
    struct shared_file *spool = &plan->spool->file;
    g_autofree uint32_t *calls = g_new(uint32_t, trace->node_count);
    g_autofree struct stored_trace_event *events =
        g_new(struct stored_trace_event, MIN(trace->trace_length, BATCH));
    shared_file_read(spool, calls, trace->node_count * sizeof *calls, spooled_nodes_at(trace));
    for (uint64_t done = 0; done < trace->trace_length; done += BATCH) {
        size_t count = MIN(trace->trace_length - done, BATCH);
        if (!shared_file_read(spool, events, count * sizeof *events, spooled_event_at(trace, done)))
            return;
        for (size_t i = 0; i < count; i++)
            events[i].context = plan->numbering.context_of_call[calls[events[i].context]];
        if (!shared_file_write(file, events, count * sizeof *events, at + done * sizeof *events))
            return;
        progress_advance(count);
    }
}

bool traces_write(const struct plan *plan, struct error *err)
{
    if (!plan->traced)
        return true;
    g_autofree uint64_t *lengths = g_new0(uint64_t, plan->profile_count);
    uint64_t own_events = 0, earliest_ns = UINT64_MAX, latest_ns = 0;
    for (uint32_t i = 0; i < plan->spool->profiles->len; i++) {
        const struct spooled_profile *trace = spool_profile(plan->spool, i);
        lengths[plan->numbering.profile[i]] = trace->trace_length;
        own_events += trace->trace_length;
        earliest_ns = trace->trace_length ? MIN(earliest_ns, trace->first_ns) : earliest_ns;
        latest_ns = MAX(latest_ns, trace->last_ns);
    }
    phase_begin(plan->settings, "writing traces", own_events);
    ranks_reduce(lengths, plan->profile_count, RANKS_SUM);
    ranks_reduce(&earliest_ns, 1, RANKS_MIN);
    ranks_reduce(&latest_ns, 1, RANKS_MAX);

    g_autofree uint64_t *offsets = trace_offsets(lengths, plan->profile_count);
    AUTO(shared_file_close) struct shared_file file = {0};
    uint64_t size = frame_file_size(offsets[plan->profile_count]);
    if (!plan_create_file(plan, DB_TRACE_FILE, size, &file, err))
        return false;
#pragma omp parallel for schedule(dynamic) num_threads(plan_profile_jobs(plan))
    for (uint32_t i = 0; i < plan->spool->profiles->len; i++)
        copy_trace(plan, spool_profile(plan->spool, i), &file, offsets[plan->numbering.profile[i]]);
    if (ranks_self() == 0)
        trace_write_frame(&file, lengths, plan->profile_count, MIN(earliest_ns, latest_ns),
                          latest_ns);
    return ranks_agree(shared_file_check(&plan->spool->file, err) && shared_file_finish(&file, err),
                       err);
}
