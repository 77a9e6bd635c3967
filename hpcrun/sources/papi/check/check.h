// Finds PAPI's events by name and tries them, in the launcher.
#pragma once

#include "hpcrun/sources/common/check/descriptor.h"

// Gives the event PAPI's own name and a period, which is 0 if it cannot overflow.
// `err` stays "" if there is simply no such name.
bool papi_find(struct event *event, struct error *err);

// Whether PAPI can count all of the list's PAPI events at once.
bool papi_try(const struct event_list *list, struct error *err);

// As a descriptor's `list`, with a section for each component.
void papi_list(event_visitor *heading, event_visitor *visit, void *context);

// Releases whatever the calls above opened.
void papi_finish(void);
