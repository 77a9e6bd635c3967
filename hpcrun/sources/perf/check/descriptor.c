#include "hpcrun/sources/common/check/descriptor.h"

#include "hpcrun/sources/common/check/typed_event.h"
#include "hpcrun/sources/perf/attr.h"
#include "hpcrun/sources/perf/check/core_types.h"
#include "hpcrun/sources/perf/check/fallbacks.h"
#include "hpcrun/sources/perf/check/libpfm.h"
#include "hpcrun/sources/perf/check/listing.h"
#include "hpcrun/sources/perf/check/memory_events.h"
#include "hpcrun/sources/perf/check/probe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Reads perf's modifiers after the last colon. Precision is no part of a metric's name; u and k
// are.
static void take_modifiers(struct event *event)
{
    char *colon = strrchr(event->name, ':');
    if (!colon || colon == event->name || colon[-1] == ':' || !colon[1] ||
        colon[1 + strspn(colon + 1, "pPuk")])
        return;
    char *kept = colon + 1;
    for (const char *letter = colon + 1; *letter; letter++) {
        if (*letter == 'P')
            event->code.precision = PRECISION_HIGHEST;
        else if (*letter != 'p')
            *kept++ = *letter;
        else if (event->code.precision < PRECISION_MAX)
            event->code.precision++;
    }
    *kept = '\0';
    bool user = strchr(colon, 'u'), kernel = strchr(colon, 'k');
    event->code.exclude_user = kernel && !user;
    event->code.exclude_kernel = user && !kernel;
    if (!user && !kernel)
        *colon = '\0';
}

// libpfm4's names have no form to know them by.
static bool claims_any_name(struct event *event)
{
    take_modifiers(event);
    return true;
}

static bool settle_faults_per_sample(struct event_rate *rate, struct error *err)
{
    if (rate->value == RATE_UNSET)
        rate->value = 1;
    return rate->value > 0 || error_set(err, "its period is at least 1");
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

static bool try_events(const struct event_options *options, struct event_list *list,
                       struct error *err)
{
    struct event_rate usual = {.value = 300, .per_second = true};
    if (options->perf_rate)
        rate_parse(options->perf_rate, strlen(options->perf_rate), &usual, err);
    bool datacentric = event_list_find(list, "DATACENTRIC");
    uint64_t number;
    if (datacentric && !read_variable(LEAST_ARRAY_VARIABLE, UINT64_C(1) << 40, &number, err))
        return false;
    if (!options->quiet)
        fallbacks_start_telling();
    const struct event *end = list->events + list->count; // What is added below has been tried.
    for (struct event *event = list->events; event < end; event++) {
        if (event->source != SOURCE_PERF || event != &list->events[event->leader])
            continue;
        if (event->rate.value == RATE_UNSET)
            event->rate = usual;
        if (event->code.precision == 0 && event->code.type != PERF_TYPE_SOFTWARE) {
            if (!read_variable("HPCRUN_PRECISE_IP", PRECISION_MAX, &number, err))
                return false;
            event->code.precision = number;
        }
        event->by_variable = datacentric && has_data_address(&event->code);
        if (!core_types_try(list, event, err))
            return error_add_context(err, "event '%s'", event->name);
    }
    if (datacentric && !memory_events_add(list, usual, err))
        fallback_tell("DATACENTRIC samples page faults, but no loads or stores: %s", err->text);
    return core_types_check_room(list, err);
}

static bool measures_time(const struct event *event)
{
    return event->rate.value != RATE_UNSET &&
           (perf_code_is_clock(&event->code) ||
            perf_code_is(&event->code, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES) ||
            perf_code_is(&event->code, PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES));
}

static bool knows_every_name(struct error *err)
{
    return libpfm_knows_this_cpu(err) || error_add_context(err, "If it is one of the CPU's own");
}

static const struct own_event own_events[] = {
    {.name = "BLOCKTIME", .help = "time blocked in the kernel, at every context switch"},
    {.name = "DATACENTRIC",
     .help = "first touches of memory, by variable",
     .settle_rate = settle_faults_per_sample},
    {0},
};

const struct source_descriptor perf_descriptor = {
    .own_events = own_events,
    .takes_samples = true,
    .forms_groups = true,
    .claims = claims_any_name,
    .find = perf_find,
    .try_events = try_events,
    .measures_time = measures_time,
    .list = perf_list,
    .knows_every_name = knows_every_name,
};
