#include "hpcrun/launcher/events/events.h"

#include "hpcrun/launcher/events/table.h"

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
    else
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
    struct event_options options = {.events = name, .quiet = true};
    if (!events_parse(&options, &list, err) || !events_check(&options, &list, err)) {
        const char *context_end = strstr(err->text, "': ");
        if (context_end)
            memmove(err->text, context_end + 3, strlen(context_end + 3) + 1);
        return false;
    }
    return true;
}

static void print_if_it_works(const char *name, const char *help, void *context)
{
    struct error err;
    if (works(name, &err))
        print_event(name, help, context);
    else
        refuse(context, name, err.text);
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
    own_events_list(print_if_it_works, &refusals);
    sources_list(begin_section, print_event, &refusals);
    sources_finish();
    print_cause(&refusals);
    fclose(refusals.text);
    if (text[0])
        printf("\nNot available here\n%s", text);
}
