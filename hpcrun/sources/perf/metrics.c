#include "hpcrun/sources/perf/metrics.h"

#include "hpcrun/sources/event_role.h"
#include "hpcrun/sources/perf/attr.h"
#include "hpcrun/sources/perf/datacentric.h"
#include "libcommon/recording/recording.h"

#include <stdio.h>

struct perf_metrics perf_metrics;

static struct metric_pair add_pair(const char *name, const char *description,
                                   const struct event *leader, bool is_leader)
{
    static char names[EVENT_COUNT_MAX + DATA_SOURCE_COUNT][EVENT_NAME_MAX + 16];
    static size_t names_used;
    struct event_rate rate = leader->rate;
    enum sampling sampling = rate.per_second   ? SAMPLING_BY_FREQUENCY
                             : !is_leader      ? SAMPLING_UNKNOWN
                             : rate.value == 1 ? SAMPLING_EXACT
                                               : SAMPLING_BY_PERIOD;
    double value = sampling == SAMPLING_UNKNOWN ? 0 : (double)rate.value;
    struct metric_facts facts = {sampling, value,
                                 .role = event_is(leader, "DATACENTRIC") && is_leader
                                             ? METRIC_PAGE_FAULTS
                                             : event_role(name)};
    // The memory levels have no event. Where none tells them, they must be absent and not 0.
    facts.is_optional = !leader->name[0];
    struct metric_pair pair = {recording_add_metric(name, description, facts), 0};
    if (leader->by_variable && is_leader) {
        char *twin = names[names_used++];
        snprintf(twin, sizeof *names, "%s (by variable)", name);
        facts.by_variable = true;
        pair.by_variable = recording_add_metric(twin, description, facts);
    }
    return pair;
}

static const char *describe(const struct event *event)
{
    bool user_only = event->code.exclude_kernel;
    if (event_is(event, "DATACENTRIC"))
        return user_only ? "page faults in user mode" : "page faults";
    if (event_is(event, "BLOCKTIME"))
        return "context switches";
    if (perf_code_is_clock(&event->code))
        return user_only ? "perf event, in nanoseconds; user mode only"
                         : "perf event, in nanoseconds";
    return user_only ? "perf event; user mode only" : "perf event";
}

void perf_metrics_add(const struct event_list *events)
{
    const struct event *memory_event = NULL;
    for (uint32_t i = 0; i < events->count; i++) {
        const struct event *event = &events->events[i];
        if (event->source != SOURCE_PERF)
            continue;
        const struct event *first = event_list_find(events, event->name);
        if (first != event) { // the same, on another type of core
            perf_metrics.of_event[i] = perf_metrics.of_event[first - events->events];
            continue;
        }
        const char *name = event_is(event, "DATACENTRIC") ? "FAULTS" : event->name;
        if (event_is(event, "BLOCKTIME")) {
            name = "CNTXT_SWTCH";
            perf_metrics.blocked_time =
                recording_add_metric("BLOCKTIME (sec)", "time from blocking to running again",
                                     (struct metric_facts){SAMPLING_EXACT, .unit = UNIT_SECONDS});
        }
        perf_metrics.of_event[i] =
            add_pair(name, describe(event), &events->events[event->leader], event->leader == i);
        if (event->by_variable && event->code.type != PERF_TYPE_SOFTWARE)
            memory_event = event;
    }
    for (size_t i = 0; memory_event && i < DATA_SOURCE_COUNT; i++)
        perf_metrics.of_data_source[i] =
            add_pair(data_source_names[i], "samples, by where the data came from",
                     &(struct event){.rate.value = 1, .by_variable = true}, true);
    if (event_list_find(events, "DATACENTRIC"))
        datacentric_add_size_metric();
}
