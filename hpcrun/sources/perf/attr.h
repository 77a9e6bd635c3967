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

// Whether the kernel turns it into each CPU's own code.
static inline bool perf_code_is_generic(const struct perf_code *code)
{
    return code->type == PERF_TYPE_HARDWARE || code->type == PERF_TYPE_HW_CACHE;
}

static inline struct perf_code perf_code_of_auxiliary(const struct perf_code *code)
{
    return (struct perf_code){.type = code->type,
                              .config = {code->auxiliary},
                              .exclude_user = code->exclude_user,
                              .exclude_kernel = code->exclude_kernel};
}

// Whether it counts nanoseconds.
static inline bool perf_code_is_clock(const struct perf_code *code)
{
    return perf_code_is(code, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK) ||
           perf_code_is(code, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
}

// Of an event that only counts.
struct perf_event_attr perf_attr_of_code(struct perf_code code);

// A leader starts disabled and samples at `rate`. The rest of its group pass NULL, and only count.
struct perf_event_attr perf_attr_of(const struct event *event, const struct event_rate *rate,
                                    bool kernel_frames);
