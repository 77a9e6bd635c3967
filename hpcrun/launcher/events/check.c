#include "hpcrun/launcher/events/events.h"

#include "hpcrun/launcher/events/syntax.h"
#include "hpcrun/sources/papi/check/check.h"
#include "hpcrun/sources/perf/attr.h"
#include "hpcrun/sources/perf/check/builtin.h"
#include "hpcrun/sources/perf/check/libpfm.h"
#include "hpcrun/sources/perf/check/probe.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

static bool is_timer(const struct event *event)
{
    return event->kind == EVENT_CPUTIME || event->kind == EVENT_REALTIME;
}

static bool refuse_unknown(const struct event *event, struct error *err)
{
    if (strcmp(event->name, "RETCNT") == 0 || strcmp(event->name, "PTHREAD_WAIT") == 0)
        return error_set(err, "hpclite does not have HPCToolkit's event '%s'; %s", event->name,
                         event->name[0] == 'P' ? "-e REALTIME shows time spent waiting for locks"
                                               : "it samples, and does not count calls");
    struct nearest nearest = nearest_to(event->name);
    for (const struct builtin_event *row = builtin_events; row->name; row++)
        nearest_offer(row->name, NULL, &nearest);
    libpfm_list(nearest_offer, &nearest);
    papi_list(NULL, nearest_offer, &nearest);
    struct error cause;
    if (nearest.name[0])
        return error_set(err, "unknown event '%s'; did you mean '%s'? hpcrun -L lists what works",
                         event->name, nearest.name);
    if (!libpfm_knows_this_cpu(&cause))
        return error_set(err,
                         "unknown event '%s'; hpcrun -L lists what works. If it is one of "
                         "the CPU's own: %s",
                         event->name, cause.text);
    return error_set(err, "unknown event '%s'; hpcrun -L lists what works", event->name);
}

static bool find_source(const struct event_list *list, struct event *event, struct error *err)
{
    if (event->kind != EVENT_PAPI && !event_uses_perf(event))
        return true;
    if ((event->kind == EVENT_PAPI ? papi_find : perf_find)(event, err))
        return true;
    if (err->text[0])
        return error_add_context(err, "event '%s'", event->name);
    if (event->kind == EVENT_PERF && event_list_group_size(list, event) == 1 &&
        papi_find(event, err))
        return true;
    return refuse_unknown(event, err);
}

static bool refuse_conflicts(struct event_list *list, struct error *err)
{
    for (struct event *event = list->events; event < list->events + list->count; event++) {
        for (const struct event *earlier = list->events; earlier < event; earlier++) {
            if (strcmp(earlier->name, event->name) == 0)
                return error_set(err, "event '%s' is given twice", event->name);
            if (is_timer(earlier) && is_timer(event))
                return error_set(err, "a run takes one timer, CPUTIME or REALTIME; to see both "
                                      "kinds of time, use -e REALTIME -e task-clock");
        }
    }
    return true;
}

static bool has_data_address(const struct perf_code *code)
{
    if (code->type != PERF_TYPE_SOFTWARE)
        return code->precision > 0;
    return code->config[0] == PERF_COUNT_SW_PAGE_FAULTS ||
           code->config[0] == PERF_COUNT_SW_PAGE_FAULTS_MIN ||
           code->config[0] == PERF_COUNT_SW_PAGE_FAULTS_MAJ;
}

// 0 if it is not set.
static bool read_variable(const char *name, uint64_t most, uint64_t *number, struct error *err)
{
    const char *text = getenv(name);
    char *end = "";
    *number = text ? strtoull(text, &end, 10) : 0;
    return (!end[strspn(end, " \r\n")] && *number <= most) ||
           error_set(err, "%s is '%s', and must be a number from 0 to %" PRIu64, name, text, most);
}

static bool try_perf_events(const struct event_options *options, struct event_list *list,
                            struct error *err)
{
    struct event_rate usual = {.value = 300, .per_second = true};
    if (options->perf_rate)
        rate_parse(options->perf_rate, strlen(options->perf_rate), &usual, err);
    bool datacentric = event_list_find(list, EVENT_DATACENTRIC);
    uint64_t number;
    if (datacentric && !read_variable(LEAST_ARRAY_VARIABLE, UINT64_C(1) << 40, &number, err))
        return false;
    for (struct event *event = list->events; event < list->events + list->count; event++) {
        if (!event_uses_perf(event) || event != &list->events[event->leader])
            continue;
        if (event->rate.value == RATE_UNSET)
            event->rate = usual;
        if (event->code.precision == 0 && event->code.type != PERF_TYPE_SOFTWARE) {
            if (!read_variable("HPCRUN_PRECISE_IP", PRECISION_MAX, &number, err))
                return false;
            event->code.precision = number;
        }
        event->by_variable = datacentric && has_data_address(&event->code);
        if (!perf_try(event, event_list_group_size(list, event), err))
            return error_add_context(err, "event '%s'", event->name);
    }
    if (datacentric)
        perf_add_memory_events(list, usual, err); // Page faults alone do too.
    return true;
}

static bool refuse_lone_proxies(struct event_list *list, struct error *err)
{
    const struct event *proxy = NULL;
    for (struct event *event = list->events; event < list->events + list->count; event++) {
        if (event->kind == EVENT_PAPI && event->rate.value == 0)
            proxy = event;
        else if (event->kind != EVENT_IO && event->kind != EVENT_MEMLEAK)
            return true;
    }
    return !proxy || error_set(err,
                               "event '%s' takes no samples of its own and is read at another "
                               "event's; add one, such as -e CPUTIME",
                               proxy->name);
}

static bool measures_time(const struct event *event)
{
    if (event->kind == EVENT_PAPI)
        return event->rate.value &&
               (strcasestr(event->name, "_CYC") || strcasestr(event->name, "CLOCK"));
    return event->kind == EVENT_PERF && event->rate.value != RATE_UNSET &&
           (perf_code_is_clock(&event->code) ||
            perf_code_is(&event->code, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES) ||
            perf_code_is(&event->code, PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES));
}

static bool choose_traced(struct event_list *list, struct error *err)
{
    struct event *chosen = NULL;
    for (struct event *event = list->events; event < list->events + list->count; event++)
        if (is_timer(event) || (!chosen && measures_time(event)))
            chosen = event;
    if (chosen)
        chosen->traced = true;
    return chosen || list->count == 0 ||
           error_set(err, "a trace needs an event that measures time; add -e CPUTIME, REALTIME, "
                          "task-clock or cycles");
}

static bool find_sources(struct event_list *list, struct error *err)
{
    for (struct event *event = list->events; event < list->events + list->count; event++)
        if (!find_source(list, event, err))
            return false;
    return true;
}

bool events_check(const struct event_options *options, struct event_list *list, struct error *err)
{
    bool works = find_sources(list, err) && refuse_conflicts(list, err) &&
                 try_perf_events(options, list, err) && papi_try(list, err) &&
                 refuse_lone_proxies(list, err) && (!options->trace || choose_traced(list, err));
    papi_finish();
    return works;
}

// From Linux 5.16 on (5.9 on x86-64), a CPU timer waits for the end of a system call.
static bool timer_interrupts_transfers(const struct event_list *list)
{
    struct utsname system;
    return event_list_find(list, EVENT_REALTIME) ||
           (event_list_find(list, EVENT_CPUTIME) && uname(&system) == 0 &&
            strverscmp(system.release, "5.16") < 0);
}

void events_preloads(const struct event_list *list, const char *names[static EVENT_PRELOAD_MAX])
{
    if (event_list_find(list, EVENT_IO))
        *names++ = "libhpcrun_io.so";
    if (event_list_find(list, EVENT_MEMLEAK) || event_list_find(list, EVENT_DATACENTRIC))
        *names++ = "libhpcrun_heap.so";
    if (event_list_find(list, EVENT_PAPI))
        *names++ = "libhpcrun_papi.so";
    if (timer_interrupts_transfers(list))
        *names++ = "libhpcrun_timer.so";
    *names = NULL;
}
