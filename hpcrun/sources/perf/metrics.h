// The metrics of the perf events.
#pragma once

#include "hpcrun/settings/event_list.h"
#include "hpcrun/sources/perf/record.h"

// `by_variable` counts only where the event's samples carry a data address.
struct metric_pair {
    uint32_t by_path, by_variable;
};

struct perf_metrics {
    struct metric_pair of_event[EVENT_COUNT_MAX];
    struct metric_pair of_data_source[DATA_SOURCE_COUNT];
    uint32_t blocked_time;
};
extern struct perf_metrics perf_metrics;

void perf_metrics_add(const struct event_list *events);
