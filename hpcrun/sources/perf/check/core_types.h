// A hybrid CPU has one PMU for each type of core, and an event counts only while its thread is on
// a core of its PMU. So a group is opened once for each type, and these twins share its metrics.
#pragma once

#include "hpcrun/settings/event_list.h"
#include "libcommon/messages/error.h"

// Like perf_try for the group that `leader` leads, but adds its twins to the list, and tells the
// user what it goes without.
bool core_types_try(struct event_list *list, struct event *leader, struct error *err);

// Fails if the events of a type of core would have to take turns. Their values could not be scaled
// up, since the kernel does not tell such a wait from time on the other cores.
bool core_types_check_room(const struct event_list *list, struct error *err);
