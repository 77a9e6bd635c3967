// How an event is opened, so that the launcher tries exactly what each thread will ask for.
#pragma once

#include "hpcrun/settings/event_list.h"

#include <linux/perf_event.h>

// Whether the kernel can hold a sample's signal back until the thread returns to user mode.
// Otherwise the signal interrupts system calls.
bool perf_defers_signals(void);

static inline bool perf_code_is(const struct perf_code *code, uint32_t type, uint64_t config)
{
    return code->type == type && code->config[0] == config;
}

// Whether it counts nanoseconds.
static inline bool perf_code_is_clock(const struct perf_code *code)
{
    return perf_code_is(code, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK) ||
           perf_code_is(code, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
}

// A leader starts disabled and samples at `rate`. The rest of its group pass NULL, and only count.
struct perf_event_attr perf_attr_of(const struct event *event, const struct event_rate *rate,
                                    bool kernel_frames);
