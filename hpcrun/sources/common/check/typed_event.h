// An event as the user typed it, until its source has filled in the rest.
#pragma once

#include "hpcrun/settings/event_list.h"
#include "libcommon/messages/error.h"

#define RATE_UNSET UINT64_MAX

// Reads N or fN.
bool rate_parse(const char *text, size_t length, struct event_rate *rate, struct error *err);

// Adds an event that is in no group and has no source or rate yet. NULL if the list is full.
struct event *event_list_append(struct event_list *list, const char *name, size_t length,
                                struct error *err);
