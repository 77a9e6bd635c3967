// Measurement files, ours and HPCToolkit's: whatever opens must keep the promises of measurement.h.
#include "libcommon/formats/measurement/measurement.h"
#include "libcommon/formats/measurement/hpctoolkit/hpctoolkit.h"
#include "libcommon/formats/measurement/own/own.h"
#include "tests/fuzz/fuzz.h"

struct trace_check {
    const struct measured_profile *profile;
    uint64_t count, time_ns;
};

static void require(bool promise)
{
    if (!promise)
        abort();
}

static void check_events(const struct measured_event *events, size_t count, void *context)
{
    struct trace_check *check = context;
    for (size_t i = 0; i < count; i++) {
        require(events[i].node < check->profile->node_count && events[i].time_ns >= check->time_ns);
        check->time_ns = events[i].time_ns;
    }
    check->count += count;
}

static void check_profile(const struct measurement *measurement, size_t index)
{
    const struct measured_profile *profile = &measurement->profiles[index];
    for (size_t i = 1; i < profile->node_count; i++)
        require(profile->nodes[i].parent < i &&
                profile->nodes[i].module < measurement->module_count &&
                measurement->modules[profile->nodes[i].module].path);
    for (size_t i = 0; i < profile->value_count; i++)
        require(profile->values[i].node < profile->node_count &&
                profile->values[i].metric < measurement->metric_count);
    for (size_t i = 0; i < profile->keyed_count; i++)
        require(profile->keyed[i].node < profile->node_count &&
                profile->keyed[i].module < measurement->module_count);
    for (size_t i = 0; i < profile->creation_count; i++)
        require(profile->creations[i].creator < measurement->profile_count &&
                profile->creations[i].context <
                    measurement->profiles[profile->creations[i].creator].node_count);
    struct trace_check check = {.profile = profile};
    measurement_read_trace(measurement, index, check_events, &check);
    require(check.count <= profile->trace_length);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct error err;
    OWNED(measurement)
    measurement = own_parse("m/x.hpcrun", bytes, size, &err)
                      ?: hpctoolkit_parse("m/x.hpcrun", bytes, size, &err);
    for (size_t i = 0; measurement && i < measurement->profile_count; i++)
        check_profile(measurement, i);
    return 0;
}
