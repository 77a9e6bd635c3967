// Signal-safe.
#include "hpcrun/sources/gpu/metrics.h"

#include "libcommon/primitives/clock.h"
#include "libcommon/recording/layout/gpu_metrics.h"
#include "libcommon/recording/recording.h"
#include "libcommon/recording/values.h"

#include "libcommon/primitives/signal_safe.h"

// A stream's metrics, and then a waiting thread's.
enum {
    DEVICE_TIME,
    KERNEL_TIME,
    KERNEL_COUNT,
    COPY_TIME,
    COPY_COUNT,
    SET_TIME,
    SET_COUNT,
    MIGRATION_TIME,
    BYTES, // by enum gpu_kind
    WAIT_TIME = BYTES + GPU_KERNEL,
    WAIT_COUNT,
    WAIT_TIMES, // by enum gpu_wait
    METRIC_COUNT = WAIT_TIMES + GPU_WAIT_IMPLIED,
};

#define COPY_BYTES(name)                                                                           \
    [BYTES + GPU_COPY_##name] = {GPU_COPY_BYTES_PREFIX #name " (B)", "bytes copied", UNIT_BYTES},
#define SET_BYTES(name) [BYTES + GPU_SET_##name] = {"GMSET:" #name " (B)", "bytes set", UNIT_BYTES},

static const struct {
    const char *name, *description;
    enum metric_unit unit;
} metrics[METRIC_COUNT] = {
    [DEVICE_TIME] = {GPU_TIME_METRIC, "device time of all operations", UNIT_SECONDS},
    [KERNEL_TIME] = {GPU_KERNEL_TIME_METRIC, "device time of kernels", UNIT_SECONDS},
    [KERNEL_COUNT] = {GPU_KERNEL_COUNT_METRIC, "kernels run", UNIT_COUNT},
    [COPY_TIME] = {GPU_COPY_TIME_METRIC, "device time of copies", UNIT_SECONDS},
    [COPY_COUNT] = {GPU_COPY_COUNT_METRIC, "copies", UNIT_COUNT},
    [SET_TIME] = {"GMSET (sec)", "device time of memsets", UNIT_SECONDS},
    [SET_COUNT] = {"GMSET:COUNT", "memsets", UNIT_COUNT},
    [MIGRATION_TIME] = {"GICOPY (sec)", "device time of mapping and migration", UNIT_SECONDS},
    [WAIT_TIME] = {"GSYNC (sec)", "host time in synchronisations", UNIT_SECONDS},
    [WAIT_COUNT] = {"GSYNC:COUNT", "synchronisations", UNIT_COUNT},
    [WAIT_TIMES + GPU_WAIT_EVENT] = {"GSYNC:EVT (sec)", "waiting for events", UNIT_SECONDS},
    [WAIT_TIMES + GPU_WAIT_STREAM] = {"GSYNC:STR (sec)", "waiting for a stream", UNIT_SECONDS},
    [WAIT_TIMES + GPU_WAIT_DEVICE] = {"GSYNC:CTX (sec)", "waiting for a device", UNIT_SECONDS},
    GPU_COPY_KINDS(COPY_BYTES) GPU_SET_KINDS(SET_BYTES)};

static uint32_t first_metric;

uint32_t gpu_metrics_start(void)
{
    first_metric = recording_metric_count();
    for (int i = 0; i < METRIC_COUNT; i++)
        recording_add_metric(
            metrics[i].name, metrics[i].description,
            (struct metric_facts){SAMPLING_EXACT, .unit = metrics[i].unit, .is_optional = true});
    return first_metric;
}

double *gpu_metrics_of(struct profile *stream, uint32_t node)
{
    return profile_values(stream, node, first_metric, WAIT_TIME);
}

void gpu_metrics_add_operation(double *values, const struct gpu_operation *operation)
{
    enum gpu_kind kind = operation->kind;
    int time = kind == GPU_KERNEL      ? KERNEL_TIME
               : kind == GPU_MIGRATION ? MIGRATION_TIME
               : kind >= GPU_SET_UNK   ? SET_TIME
                                       : COPY_TIME;
    double seconds = (double)(operation->end_ns - operation->start_ns) / NS_PER_SECOND;
    values[DEVICE_TIME] += seconds;
    values[time] += seconds;
    if (kind != GPU_MIGRATION)
        values[time + 1]++;
    if (kind < GPU_KERNEL)
        values[BYTES + kind] += (double)operation->bytes;
}

void gpu_metrics_add_wait(struct profile *thread, uint32_t node, enum gpu_wait wait,
                          int64_t time_ns)
{
    double *values =
        profile_values(thread, node, first_metric + WAIT_TIME, METRIC_COUNT - WAIT_TIME);
    if (!values)
        return;
    double seconds = (double)time_ns / NS_PER_SECOND;
    values[0] += seconds;
    values[WAIT_COUNT - WAIT_TIME]++;
    values[WAIT_TIMES - WAIT_TIME + wait] += seconds;
}
