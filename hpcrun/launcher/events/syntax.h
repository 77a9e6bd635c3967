// What events_parse leaves open for events_check. Until then, a name that is not hpcrun's own and
// has no papi:: prefix is of kind EVENT_PERF.
#pragma once

#include "hpcrun/settings/event_list.h"
#include "libcommon/messages/error.h"

#define RATE_UNSET UINT64_MAX
enum { PRECISION_MAX = 3, PRECISION_HIGHEST }; // the second is :P

// Reads N or fN.
bool rate_parse(const char *text, size_t length, struct event_rate *rate, struct error *err);

// Adds an event that is in no group and has no rate yet. NULL if the list is full.
struct event *event_list_append(struct event_list *list, const char *name, size_t length,
                                struct error *err);
