// How a source describes itself to the launcher. Any member may be left out.
#pragma once

#include "hpcrun/settings/event_list.h"
#include "libcommon/messages/error.h"

// NULL stands for an option that was not given.
struct event_options {
    const char *events;        // every -e, joined by spaces
    const char *perf_rate;     // -c
    const char *tracked_share; // -mp
    bool trace;                // -t
    bool detailed;             // --detailed
    bool quiet;                // -q
};

// An event with a fixed name, which `hpcrun -L` lists among hpcrun's own.
struct own_event {
    const char *name, *alias, *help;
    // Checks the rate that was typed, which may be RATE_UNSET. An event without this counts every
    // occurrence and refuses a rate, adding any `rate_hint` to the message.
    bool (*settle_rate)(struct event_rate *rate, struct error *err);
    const char *rate_hint;
};

typedef void event_visitor(const char *name, const char *help, void *context);

struct source_descriptor {
    const struct own_event *own_events; // ended by a row without a name
    bool takes_samples;                 // by signals, and not only in its wrappers
    bool forms_groups;                  // of the events that are not among `own_events`
    bool has_own_traces;                // so that -t needs no event that measures time
    bool needs_timer;                   // so a run that names none gets the default one
    // What --detailed adds, as for -e, unless -e names an event of this source. It must work on any
    // machine, and slow a typical program by under 3%.
    const char *detailed_events;

    // Whether a name that is nobody's own has the form of this source's. If so, this takes any
    // prefix or modifier out of it. It looks nothing up.
    bool (*claims)(struct event *event);
    // Looks an event up. If there is simply no such name, `err` stays "" and later rows are asked.
    bool (*find)(struct event *event, struct error *err);
    // Once all are found, if some are this source's: tries those, and fills in what is still open.
    bool (*try_events)(const struct event_options *options, struct event_list *list,
                       struct error *err);
    // Whether the event's samples can make the trace, if `try_events` has marked none as traced.
    bool (*measures_time)(const struct event *event);
    // Whether this run preloads libhpcrun_NAME.so, which is built from the folder's wrappers/.
    bool (*needs_wrappers)(const struct event_list *list);
    // Just before the program starts, if the run has one of this source's events.
    bool (*set_environment)(const struct event_options *options, const struct event_list *list,
                            struct error *err);

    // Visits the events that work here, other than `own_events`. `heading` comes before each
    // section, with its title and NULL; it also gets whatever does not work, with the cause. If
    // `heading` is NULL, every name that the source knows is visited.
    void (*list)(event_visitor *heading, event_visitor *visit, void *context);
    // Fails, saying why, if this machine may have events of the source that `find` cannot name.
    bool (*knows_every_name)(struct error *err);
    // Releases whatever the calls above have opened.
    void (*finish)(void);
};

#define DECLARE(id, name) extern const struct source_descriptor name##_descriptor;
EACH_SOURCE(DECLARE)
#undef DECLARE
