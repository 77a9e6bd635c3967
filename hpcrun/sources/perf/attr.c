#include "hpcrun/sources/perf/attr.h"

#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>

bool perf_defers_signals(void)
{
#ifdef PERF_ATTR_SIZE_VER7
    // `sigtrap` came with 5.13, but until 6.1 it was raised at once, and fatal when blocked.
    struct utsname system;
    if (uname(&system) != 0)
        return false;
    char *rest;
    long major = strtol(system.release, &rest, 10);
    return major > 6 || (major == 6 && strtol(rest + 1, NULL, 10) >= 1);
#else
    return false;
#endif
}

struct perf_event_attr perf_attr_of_code(struct perf_code code)
{
    return (struct perf_event_attr){
        .size = sizeof(struct perf_event_attr),
        .type = code.type,
        .config =
            code.config[0] | (perf_code_is_generic(&code) ? (uint64_t)code.core_type << 32 : 0),
        .config1 = code.config[1],
        .config2 = code.config[2],
        .exclude_user = code.exclude_user,
        .exclude_kernel = code.exclude_kernel,
        .exclude_hv = code.exclude_user || code.exclude_kernel,
    };
}

struct perf_event_attr perf_attr_of(const struct event *event, const struct event_rate *rate,
                                    bool kernel_frames)
{
    const struct perf_code *code = &event->code;
    struct perf_event_attr attr = perf_attr_of_code(*code);
    if (!rate)
        return attr;
    attr.disabled = true;
    attr.precise_ip = code->precision;
    attr.freq = rate->per_second;
    attr.sample_period = rate->value;
    attr.read_format =
        PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_READ;
    if (event->by_variable)
        attr.sample_type |= PERF_SAMPLE_ADDR;
    if (event->by_variable && code->type != PERF_TYPE_SOFTWARE)
        attr.sample_type |= PERF_SAMPLE_DATA_SRC;
    if (kernel_frames && !code->exclude_kernel && !event_is(event, "DATACENTRIC")) {
        attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
        attr.exclude_callchain_user = true;
    }
    if (event_is(event, "BLOCKTIME")) {
        attr.sample_type |= PERF_SAMPLE_TIME;
        attr.context_switch = attr.sample_id_all = attr.use_clockid = true;
        attr.clockid = CLOCK_MONOTONIC;
    }
#ifdef PERF_ATTR_SIZE_VER7
    attr.sigtrap = attr.remove_on_exec = perf_defers_signals();
#endif
    return attr;
}
