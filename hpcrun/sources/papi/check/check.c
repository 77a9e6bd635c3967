#include "hpcrun/sources/papi/check/check.h"

#ifdef HAVE_PAPI

#include "hpcrun/sources/common/check/typed_event.h"
#include "hpcrun/sources/papi/library.h"
#include "hpcrun/sources/perf/check/libpfm.h"
#include "hpcrun/sources/perf/check/probe.h"

#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { DEFAULT_PERIOD = 2000000 };

static bool loaded;

static bool load(struct error *err)
{
    const char *problem = papi_library_load(true, NULL);
    loaded = !problem;
    return loaded || error_set(err, "%s", problem);
}

static bool is_disabled(const PAPI_component_info_t *component)
{
#ifdef PAPI_EDELAY_INIT
    if (component->disabled == PAPI_EDELAY_INIT)
        return false;
#endif
    return component->disabled;
}

static const char *why_disabled(const PAPI_component_info_t *component, struct error *room)
{
    bool blames_libpfm = papi_component_overflows(component) && !libpfm_knows_this_cpu(room);
    return blames_libpfm ? room->text : component->disabled_reason;
}

// The component that a name says it belongs to. Without one, that is the CPU's, which comes first.
static const PAPI_component_info_t *named_component(const char *name)
{
    const char *end = strstr(name, ":::");
    for (int i = 0; i < papi.num_components(); i++) {
        const PAPI_component_info_t *component = papi.get_component_info(i);
        size_t length = strlen(component->name);
        if (!end || (name + length == end && memcmp(name, component->name, length) == 0))
            return component;
    }
    return NULL;
}

static bool explain_unavailable(const char *name, bool name_exists, struct error *err)
{
    const PAPI_component_info_t *component = named_component(name);
    if (!component)
        return error_set(err, "this PAPI has no such component; hpcrun -L lists those it has");
    if (name_exists && !perf_has_hardware_counters())
        return error_set(err, "this machine has no hardware counters that this user may open "
                              "(many virtual machines have none); use -e CPUTIME");
    if (name_exists && !is_disabled(component))
        return error_set(err, "PAPI has no such preset for this CPU; hpcrun -L lists those it has");
    if (papi_name_is_sde(name) && !is_disabled(component))
        return error_set(err, "write it as sde:::LIBRARY::COUNTER");
    if (is_disabled(component) && (name_exists || strncmp(name, "PAPI_", 5) != 0))
        return error_set(err, "PAPI's %s component is off: %s", component->name,
                         why_disabled(component, &(struct error){0}));
    err->text[0] = '\0';
    return false;
}

static bool is_derived(const PAPI_event_info_t *info)
{
    return info->derived[0] && strcmp(info->derived, "NOT_DERIVED") != 0 &&
           strcmp(info->derived, "DERIVED_CMPD") != 0;
}

static bool is_clock(const char *name)
{
    return fnmatch("*[ku][-_]clock*", name, FNM_CASEFOLD) == 0; // task-clock and cpu-clock
}

bool papi_find(struct event *event, struct error *err)
{
    if (fnmatch(SDE_PREFIX "*::*:@(MIN|Q1|MED|Q3|MAX)", event->name, FNM_EXTMATCH) == 0)
        return error_set(err, "a recorder's quantiles are no counters; :CNT counts its entries");
    if (!load(err))
        return false;
    int code;
    PAPI_event_info_t info;
    if (papi.event_name_to_code(event->name, &code) != PAPI_OK)
        return explain_unavailable(event->name, false, err);
    if (papi.get_event_info(code, &info) != PAPI_OK || (IS_PRESET(code) && info.count == 0))
        return explain_unavailable(event->name, true, err);
    if (IS_PRESET(code))
        snprintf(event->name, sizeof event->name, "%.*s", EVENT_NAME_MAX - 1, info.symbol);

    event->rate.per_second = false; // PAPI has periods only.
    if (is_derived(&info) ||
        !papi_component_overflows(papi.get_component_info(papi.get_event_component(code))))
        event->rate.value = 0;
    else if (event->rate.value == RATE_UNSET)
        event->rate.value = DEFAULT_PERIOD;
    else if (event->rate.value && event->rate.value < CLOCK_PERIOD_MIN_NS && is_clock(event->name))
        event->rate.value = CLOCK_PERIOD_MIN_NS;
    return event->rate.value <= INT_MAX ||
           error_set(err, "PAPI takes periods of at most %d", INT_MAX);
}

static void never_called(int set, void *address, long long overflowed, void *context)
{
    (void)set, (void)address, (void)overflowed, (void)context;
}

static bool try_adding(int set, int code, const struct event *event, struct error *err)
{
    int status = papi.add_event(set, code);
    if (status == PAPI_OK && event->rate.value) {
        status = papi.overflow(set, code, (int)event->rate.value, 0, never_called);
        papi.overflow(set, code, 0, 0, never_called);
    }
    if (status == PAPI_OK)
        return true;
    if (papi_component_overflows(named_component(event->name)) && !perf_has_hardware_counters())
        explain_unavailable(event->name, true, err);
    else
        error_set(err, "PAPI cannot count it, or not beside the events before it: %s",
                  papi.strerror(status));
    return error_add_context(err, "event '%s'", event->name);
}

static void destroy(int set)
{
    papi.cleanup_eventset(set);
    papi.destroy_eventset(&set);
}

static bool try_component(int component, const struct event_list *list, struct error *err)
{
    int set = PAPI_NULL, code;
    papi.create_eventset(&set);
    bool works = true;
    for (const struct event *e = list->events; works && e < list->events + list->count; e++)
        if (e->source == SOURCE_PAPI && papi.event_name_to_code(e->name, &code) == PAPI_OK &&
            papi.get_event_component(code) == component)
            works = try_adding(set, code, e, err);
    destroy(set);
    return works;
}

bool papi_try(const struct event_list *list, struct error *err)
{
    for (int component = 0; loaded && component < papi.num_components(); component++)
        if (!try_component(component, list, err))
            return false;
    return true;
}

static bool can_add(int code)
{
    int set = PAPI_NULL;
    papi.create_eventset(&set);
    bool added = papi.add_event(set, code) == PAPI_OK;
    destroy(set);
    return added;
}

static void list_event(int code, bool all, event_visitor *visit, void *context)
{
    PAPI_event_info_t info;
    if (papi.get_event_info(code, &info) == PAPI_OK && (all || can_add(code)))
        visit(info.symbol, info.long_descr, context);
}

static void list_component(int number, bool all, event_visitor *visit, void *context)
{
    const PAPI_component_info_t *component = papi.get_component_info(number);
    bool is_cpu = papi_component_overflows(component);
    for (int preset = 0; is_cpu && preset < PAPI_MAX_PRESET_EVENTS; preset++)
        list_event(PAPI_PRESET_MASK | preset, all, visit, context);
    if (is_disabled(component))
        return;
    int code = PAPI_NATIVE_MASK;
    if (is_cpu)
        visit("papi::NAME", "any perf event above, by its libpfm4 name", context);
    else if (strcmp(component->name, "sde") == 0)
        visit("sde:::LIBRARY::COUNTER", "any counter that the program defines", context);
    else
        for (int step = PAPI_ENUM_FIRST; papi.enum_cmp_event(&code, step, number) == PAPI_OK;
             step = PAPI_ENUM_EVENTS)
            list_event(code, all, visit, context);
}

void papi_list(event_visitor *heading, event_visitor *visit, void *context)
{
    struct error why;
    if (!load(&why) && heading)
        heading("PAPI", why.text, context);
    for (int i = 0; loaded && i < papi.num_components(); i++) {
        const PAPI_component_info_t *component = papi.get_component_info(i);
        char title[EVENT_NAME_MAX];
        snprintf(title, sizeof title, "PAPI's %s component", component->name);
        if (heading)
            heading(title, is_disabled(component) ? why_disabled(component, &why) : NULL, context);
        list_component(i, !heading, visit, context);
    }
}

void papi_finish(void)
{
    if (loaded) {
        // PAPI leaves SIGPROF ignored, which the program would inherit.
        struct sigaction action;
        sigaction(SIGPROF, NULL, &action);
        papi.shutdown();
        sigaction(SIGPROF, &action, NULL);
        papi_library_unload();
    }
    loaded = false;
}

#else

#define LEFT_OUT "hpcrun was built without PAPI"

bool papi_find(struct event *event, struct error *err)
{
    (void)event;
    return error_set(err, LEFT_OUT "; use a perf event, or build it again with PAPI installed");
}

bool papi_try(const struct event_list *list, struct error *err)
{
    (void)list, (void)err;
    return true;
}

void papi_list(event_visitor *heading, event_visitor *visit, void *context)
{
    (void)visit;
    if (heading)
        heading("PAPI", LEFT_OUT, context);
}

void papi_finish(void)
{
}

#endif
