// Finds PAPI's events by name and tries them, in the launcher.
#pragma once

#include "hpcrun/launcher/events/nearest.h"
#include "libcommon/messages/error.h"

// Gives the event PAPI's own name and a period, which is 0 if it cannot overflow.
// `err` stays "" if there is simply no such name.
bool papi_find(struct event *event, struct error *err);

// Whether PAPI can count all of the list's PAPI events at once.
bool papi_try(const struct event_list *list, struct error *err);

// Visits the events that can be counted here. `heading` comes before each component's, with its
// name and, if it does not work, the reason in place of the help. If `heading` is NULL, every name
// that PAPI knows is visited.
void papi_list(event_visitor *heading, event_visitor *visit, void *context);

// Releases whatever the calls above opened.
void papi_finish(void);
