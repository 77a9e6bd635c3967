#include "hpcrun/sources/common/check/descriptor.h"

#include "hpcrun/sources/common/check/typed_event.h"
#include "hpcrun/sources/perf/attr.h"

#include <string.h>
#include <sys/utsname.h>

enum { MICROSECONDS = 1000000, DEFAULT_PERIOD = 5000 };

static bool settle_period(struct event_rate *rate, struct error *err)
{
    if (rate->value == RATE_UNSET)
        rate->value = DEFAULT_PERIOD;
    if (rate->per_second)
        *rate = (struct event_rate){.value = (MICROSECONDS + rate->value / 2) / rate->value};
    return rate->value > 0 || error_set(err, "a timer's period is at least 1 microsecond");
}

static bool try_events(const struct event_options *options, struct event_list *list,
                       struct error *err)
{
    if (event_list_find(list, "CPUTIME") && event_list_find(list, "REALTIME"))
        return error_set(err, "a run takes one timer, CPUTIME or REALTIME; to see both kinds of "
                              "time, use -e REALTIME -e task-clock");
    list->events[event_list_first_of(list, SOURCE_TIMER)->leader].traced = options->trace;
    return true;
}

// The wrappers serve any source whose signal can come in the middle of a system call. From Linux
// 5.16 on (5.9 on x86-64), a CPU timer's waits for the call's end.
static bool interrupts_transfers(const struct event_list *list)
{
    struct utsname system;
    return event_list_find(list, "REALTIME") || event_list_first_of(list, SOURCE_PAPI) ||
           (event_list_first_of(list, SOURCE_PERF) && !perf_defers_signals()) ||
           (event_list_find(list, "CPUTIME") && uname(&system) == 0 &&
            strverscmp(system.release, "5.16") < 0);
}

static const struct own_event own_events[] = {
    {.name = "CPUTIME",
     .alias = "WALLCLOCK",
     .help = "time on a CPU; the default, every 5000 microseconds",
     .settle_rate = settle_period},
    {.name = "REALTIME", .help = "time, running or blocked", .settle_rate = settle_period},
    {0},
};

const struct source_descriptor timer_descriptor = {
    .own_events = own_events,
    .takes_samples = true,
    .detailed_events = "REALTIME",
    .try_events = try_events,
    .needs_wrappers = interrupts_transfers,
};
