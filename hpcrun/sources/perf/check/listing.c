#include "hpcrun/sources/perf/check/listing.h"

#include "hpcrun/sources/perf/check/builtin.h"
#include "hpcrun/sources/perf/check/libpfm.h"
#include "hpcrun/sources/perf/check/memory_events.h"
#include "hpcrun/sources/perf/check/probe.h"

#include <stdio.h>

static const struct event_rate trial_rate = {.value = 1000000};

struct visit {
    event_visitor *visit;
    void *context;
};

static bool works(const char *name, struct error *err)
{
    struct event event = {.source = SOURCE_PERF, .rate = trial_rate};
    snprintf(event.name, sizeof event.name, "%s", name);
    return perf_find(&event, err) && perf_try(&event, 1, err);
}

static void visit_if_it_works(const char *name, const char *help, void *context)
{
    const struct visit *outer = context;
    struct error err;
    if (works(name, &err))
        outer->visit(name, help, outer->context);
}

static void list_hardware(event_visitor *heading, event_visitor *visit, void *context)
{
    static struct event_list memory_events;
    struct error err;
    bool known =
        libpfm_knows_this_cpu(&err) &&
        (perf_has_hardware_counters() || error_set(&err, "this machine has no hardware counters"));
    heading("This CPU's own events, by libpfm4's names", known ? NULL : err.text, context);
    if (known)
        libpfm_list(visit_if_it_works, &(struct visit){visit, context});
    if (!memory_events_add(&memory_events, trial_rate, &err))
        heading("Loads and stores under DATACENTRIC", err.text, context);
}

void perf_list(event_visitor *heading, event_visitor *visit, void *context)
{
    struct error err;
    if (heading)
        heading("Linux perf events", NULL, context);
    for (const struct builtin_event *row = builtin_events; row->name; row++) {
        if (!heading || works(row->name, &err))
            visit(row->name, row->help, context);
        else
            heading(row->name, err.text, context);
    }
    if (heading)
        list_hardware(heading, visit, context);
    else
        libpfm_list(visit, context);
}
