#include "hpcmerge/values/traces.h"

#include "hpcmerge/common/phase.h"
#include "libcommon/formats/database/writer/frame.h"
#include "libcommon/formats/database/writer/trace_writer.h"
#include "libcommon/messages/progress.h"

#include <stdatomic.h>

enum { BATCH = 1 << 14, EVENTS_PER_JOB = 1 << 16, FILES_PER_JOB = 64 };

struct trace_output {
    const struct plan *plan;
    const uint64_t *offsets;
    struct shared_file *file;
    GMutex lock; // for the rest
    uint64_t earliest_ns, latest_ns;
    bool failed;
    struct error *err;
};

struct trace_copy {
    struct shared_file *file;
    const uint32_t *contexts; // by node
    struct stored_trace_event *batch;
    size_t batch_length;
    uint32_t last_id;
    uint64_t at, left; // of the batch: its place, and the events still to be written
    uint64_t first_ns, last_ns;
    int64_t offset_ns; // of its host's clock
};

// What a running job has added since the trace was counted is left out.
static void flush_batch(struct trace_copy *copy)
{
    size_t count = MIN(copy->batch_length, copy->left);
    copy->batch_length = 0;
    if (count == 0)
        return;
    copy->first_ns = MIN(copy->first_ns, copy->batch[0].time_ns);
    copy->last_ns = copy->batch[count - 1].time_ns;
    shared_file_write(copy->file, copy->batch, count * sizeof *copy->batch, copy->at);
    copy->at += count * sizeof *copy->batch;
    copy->left -= count;
    progress_advance(count);
}

// Idle, which is 0, never follows idle. A branch on that would often be mispredicted.
static void copy_events(const struct measured_event *events, size_t count, void *context)
{
    struct trace_copy *copy = context;
    const uint32_t *contexts = copy->contexts;
    struct stored_trace_event *next = copy->batch + copy->batch_length;
    uint32_t last_id = copy->last_id;
    uint64_t offset_ns = copy->offset_ns;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = contexts[events[i].node];
        *next = (struct stored_trace_event){events[i].time_ns + offset_ns, id};
        next += (id | last_id) != 0;
        last_id = id;
    }
    copy->last_id = last_id;
    copy->batch_length = next - copy->batch;
    if (copy->batch_length + TRACE_BATCH_MAX > BATCH)
        flush_batch(copy);
}

static uint32_t *contexts_of_nodes(const struct plan *plan, const struct spooled_profile *spooled,
                                   size_t node_count)
{
    uint32_t *ids = g_new0(uint32_t, MAX(node_count, spooled->node_count));
    shared_file_read(&plan->spool->file, ids, spooled->node_count * sizeof *ids,
                     spooled_nodes_at(spooled));
    for (size_t i = 0; i < spooled->node_count; i++)
        ids[i] = plan->numbering.context_of_call[ids[i]];
    return ids;
}

// False if the trace is shorter than it was.
static bool copy_trace(struct trace_output *out, const struct measurement *measurement,
                       uint32_t index, uint32_t spooled_index)
{
    const struct spooled_profile *spooled = spool_profile(out->plan->spool, spooled_index);
    if (spooled->trace_length == 0 || out->file->failure)
        return true;
    struct measured_profile *profile = &measurement->profiles[index];
    if (profile->kind == PROFILE_STREAM) // A running job's new intervals fall among the old ones.
        profile->trace_length = MIN(profile->trace_length, spooled->measured_trace_length);
    g_autofree uint32_t *contexts = contexts_of_nodes(out->plan, spooled, profile->node_count);
    g_autofree struct stored_trace_event *batch =
        g_new(struct stored_trace_event, MIN(profile->trace_length, BATCH));
    uint32_t number = out->plan->numbering.profile[spooled_index];
    struct trace_copy copy = {out->file,
                              contexts,
                              batch,
                              .last_id = NO_KEY,
                              .at = out->offsets[number],
                              .left = spooled->trace_length,
                              .first_ns = UINT64_MAX,
                              .offset_ns = out->plan->clock_offsets_ns[number]};
    measurement_read_trace(measurement, index, copy_events, &copy);
    flush_batch(&copy);
    while (copy.left && profile->trace_is_bounded) { // A running job has thinned it meanwhile.
        batch[copy.batch_length++] = (struct stored_trace_event){copy.last_ns, 0};
        flush_batch(&copy);
    }
    HOLD(&out->lock);
    out->earliest_ns = MIN(out->earliest_ns, copy.first_ns);
    out->latest_ns = MAX(out->latest_ns, copy.last_ns);
    return copy.left == 0;
}

static bool copy_file(struct trace_output *out, const struct traced_file *file, const char *path,
                      struct error *err)
{
    OWNED(measurement) measurement = measurement_open(path, err);
    if (!measurement)
        return error_add_context(err, "copying traces");
    atomic_bool is_whole = measurement->profile_count >= file->profile_count;
    uint32_t count = is_whole ? file->profile_count : 0;
#pragma omp taskloop shared(is_whole) num_tasks(settings_tasks_for(out->plan->settings, count))
    for (uint32_t i = 0; i < count; i++)
        if (!copy_trace(out, measurement, i, file->first_profile + i))
            is_whole = false;
    return is_whole || error_set(err, "the trace of %s became shorter during the merge", path);
}

static bool copy_files(struct trace_output *out, const struct inputs *inputs, int jobs)
{
    const GArray *files = out->plan->spool->traced_files;
    g_mutex_init(&out->lock);
#pragma omp parallel for schedule(dynamic) num_threads(jobs)
    for (guint i = 0; i < files->len; i++) {
        const struct traced_file *file = &g_array_index(files, struct traced_file, i);
        const char *path = inputs_file(inputs, file->input - inputs->first_file)->path;
        struct error cause;
        if (out->file->failure || copy_file(out, file, path, &cause))
            continue;
        HOLD(&out->lock);
        out->failed = true;
        *out->err = cause;
    }
    g_mutex_clear(&out->lock);
    return !out->failed;
}

bool traces_write(const struct plan *plan, const struct inputs *inputs, struct error *err)
{
    if (!plan->traced)
        return true;
    g_autofree uint64_t *lengths = g_new0(uint64_t, plan->profile_count);
    uint64_t own_events = 0;
    for (uint32_t i = 0; i < plan->spool->profiles->len; i++)
        own_events += lengths[plan->numbering.profile[i]] =
            spool_profile(plan->spool, i)->trace_length;
    phase_begin(plan->settings, "writing traces", own_events);
    ranks_reduce(lengths, plan->profile_count, RANKS_SUM);

    g_autofree uint64_t *offsets = trace_offsets(lengths, plan->profile_count);
    AUTO(shared_file_close) struct shared_file file = {0};
    uint64_t size = frame_file_size(offsets[plan->profile_count]);
    if (!plan_create_file(plan, DB_TRACE_FILE, size, &file, err))
        return false;
    struct trace_output out = {plan, offsets, &file, .earliest_ns = UINT64_MAX, .err = err};
    uint64_t pieces =
        MAX(plan->spool->traced_files->len / FILES_PER_JOB, own_events / EVENTS_PER_JOB);
    bool copied = copy_files(&out, inputs, settings_jobs_for(plan->settings, pieces));
    ranks_reduce(&out.earliest_ns, 1, RANKS_MIN);
    ranks_reduce(&out.latest_ns, 1, RANKS_MAX);
    if (ranks_self() == 0)
        trace_write_frame(&file, lengths, plan->profile_count, MIN(out.earliest_ns, out.latest_ns),
                          out.latest_ns);
    return ranks_agree(copied && shared_file_check(&plan->spool->file, err) &&
                           shared_file_finish(&file, err),
                       err);
}
