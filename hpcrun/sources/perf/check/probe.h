// Finds perf events by name and tries them, in the launcher.
#pragma once

#include "hpcrun/settings/event_list.h"
#include "libcommon/messages/error.h"

enum { PRECISION_MAX = 3, PRECISION_HIGHEST }; // the second is :P

// Sets the event's code from its name: one of perf's usual ones, rNNN, or one of libpfm4's.
// `err` stays "" if there is simply no such name.
bool perf_find(struct event *event, struct error *err);

// Opens and closes a group of `count` events, the first its leader. Settles what depends on the
// machine: the highest precision, a frequency that the kernel allows, and whether it counts too.
bool perf_try(struct event *group, size_t count, struct error *err);

bool perf_has_hardware_counters(void);

// Whether the kernel takes these events as one group.
bool perf_can_count_together(const struct event *events, size_t count);
