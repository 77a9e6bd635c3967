// The precise load and store events of DATACENTRIC: Intel's PEBS and AMD's IBS.
#pragma once

#include "hpcrun/settings/event_list.h"
#include "libcommon/messages/error.h"

// Adds those that work here, and tells the user of any that is a second choice or missing. Fails,
// saying why, if none works.
bool memory_events_add(struct event_list *list, struct event_rate rate, struct error *err);
