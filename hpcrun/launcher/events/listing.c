#include "hpcrun/launcher/events/events.h"

#include "hpcrun/sources/papi/check/check.h"
#include "hpcrun/sources/perf/check/builtin.h"
#include "hpcrun/sources/perf/check/libpfm.h"
#include "hpcrun/sources/perf/check/probe.h"

#include <stdio.h>
#include <string.h>

enum { NAME_WIDTH = 26, LINE_WIDTH = 96 };

// What does not work, to be printed after all that does. Names that share a cause share a line.
struct refusals {
    FILE *text;
    size_t column;
    struct error last_cause;
    char heading[EVENT_NAME_MAX]; // waiting for its first event
};

static void print_cause(struct refusals *refusals)
{
    if (refusals->last_cause.text[0])
        fprintf(refusals->text, "\n      %s\n", refusals->last_cause.text);
}

static void refuse(struct refusals *refusals, const char *name, const char *cause)
{
    if (strcmp(cause, refusals->last_cause.text) == 0) {
        bool wraps = refusals->column + strlen(name) > LINE_WIDTH;
        refusals->column = (wraps ? 0 : refusals->column) + strlen(name) + 2;
        fprintf(refusals->text, ",%s%s", wraps ? "\n  " : " ", name);
        return;
    }
    print_cause(refusals);
    refusals->column = fprintf(refusals->text, "  %s", name);
    error_set(&refusals->last_cause, "%s", cause);
}

static void begin_section(const char *title, const char *cause, void *context)
{
    struct refusals *refusals = context;
    if (cause)
        refuse(refusals, title, cause);
    snprintf(refusals->heading, sizeof refusals->heading, "%s", title);
}

static void print_event(const char *name, const char *help, void *context)
{
    struct refusals *refusals = context;
    if (refusals->heading[0])
        printf("\n%s\n", refusals->heading);
    refusals->heading[0] = '\0';
    printf("  %-*s %.*s\n", NAME_WIDTH, name, (int)strcspn(help, "\n"), help);
}

static bool works(const char *name, struct error *err)
{
    static struct event_list list;
    struct event_options options = {.events = name};
    if (!events_parse(&options, &list, err) || !events_check(&options, &list, err)) {
        const char *context_end = strstr(err->text, "': ");
        if (context_end)
            memmove(err->text, context_end + 3, strlen(context_end + 3) + 1);
        return false;
    }
    return true;
}

static void list_builtin(bool perf, struct refusals *refusals)
{
    struct error err;
    for (const struct builtin_event *row = builtin_events; row->name; row++) {
        if ((row->kind == EVENT_PERF) != perf)
            continue;
        if (works(row->name, &err))
            print_event(row->name, row->help, refusals);
        else
            refuse(refusals, row->name, err.text);
    }
}

static void print_if_it_works(const char *name, const char *help, void *context)
{
    struct error err;
    struct event event = {.kind = EVENT_PERF, .rate.value = 1000000};
    snprintf(event.name, sizeof event.name, "%s", name);
    if (perf_find(&event, &err) && perf_try(&event, 1, &err))
        print_event(name, help, context);
}

static void list_hardware(struct refusals *refusals)
{
    static struct event_list memory_events;
    struct error err;
    bool known =
        libpfm_knows_this_cpu(&err) &&
        (perf_has_hardware_counters() || error_set(&err, "this machine has no hardware counters"));
    begin_section("This CPU's own events, by libpfm4's names", known ? NULL : err.text, refusals);
    if (known)
        libpfm_list(print_if_it_works, refusals);
    if (!perf_add_memory_events(&memory_events, (struct event_rate){.value = 1000000}, &err))
        refuse(refusals, "Loads and stores under DATACENTRIC", err.text);
}

void events_print_available(void)
{
    static char text[1 << 16];
    struct refusals refusals = {.text = fmemopen(text, sizeof text - 1, "w")};
    if (!refusals.text)
        return;
    puts("Events that work on this machine. Ask for them with -e NAME, NAME@PERIOD or "
         "NAME@fFREQUENCY.");
    begin_section("hpcrun's own events", NULL, &refusals);
    list_builtin(false, &refusals);
    begin_section("Linux perf events", NULL, &refusals);
    list_builtin(true, &refusals);
    list_hardware(&refusals);
    papi_list(begin_section, print_event, &refusals);
    papi_finish();
    print_cause(&refusals);
    fclose(refusals.text);
    if (text[0])
        printf("\nNot available here\n%s", text);
}
