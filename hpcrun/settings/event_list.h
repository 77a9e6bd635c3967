// The events of a run, and their way from the launcher to the measured processes.
// Nothing here allocates.
#pragma once

#include "hpcrun/settings/source_table.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Holds the list once it is checked, so that no measured process has to look a name up.
#define EVENTS_VARIABLE "HPCRUN_EVENTS"
// The size from which DATACENTRIC tells blocks and variables apart.
#define LEAST_ARRAY_VARIABLE "DATACENTRIC_MIN_BYTES"

enum {
    EVENT_COUNT_MAX = 64,
    EVENT_NAME_MAX = 256,
    // Of perf's and PAPI's clocks. With a shorter one, a thread does little but receive signals.
    CLOCK_PERIOD_MIN_NS = 100 * 1000,
    EVENT_LIST_TEXT_MAX = EVENT_COUNT_MAX * (EVENT_NAME_MAX + 256),
};

// One sample for each `value` units, or `value` samples a second. The unit of a timer is the
// microsecond, and its rate is always a period. A period of 0 is read at other events' samples.
struct event_rate {
    uint64_t value;
    bool per_second;
};

// What selects a counter in perf_event_attr.
struct perf_code {
    uint32_t type;
    uint64_t config[3];
    uint32_t precision;
    bool exclude_user, exclude_kernel;
    uint32_t core_type; // on a hybrid CPU, the type of the PMU whose cores it counts on; or 0
    uint64_t auxiliary; // the configuration of an event that must lead it, or 0
};

struct event {
    enum source_id source;
    struct event_rate rate;
    uint32_t leader;  // the index of the first event of its {group}; its own if it is in none
    bool traced;      // under -t, this event's samples make the trace; true of at most one
    bool by_variable; // its samples carry a data address, for DATACENTRIC
    struct perf_code code;
    char name[EVENT_NAME_MAX];
};

#define TRACKED_SHARE_ALL (UINT64_C(1) << 32)

struct event_list {
    uint32_t count;         // 0 under `-e NONE`
    uint64_t tracked_share; // of allocations, out of TRACKED_SHARE_ALL
    struct event events[EVENT_COUNT_MAX];
};

// `name` is the one that `hpcrun -L` shows, not an alias.
static inline bool event_is(const struct event *event, const char *name)
{
    return strcmp(event->name, name) == 0;
}

// The first event of that name, or of that source. NULL if there is none. A name comes again only
// on a hybrid CPU, for each further type of core.
const struct event *event_list_find(const struct event_list *list, const char *name);
const struct event *event_list_first_of(const struct event_list *list, enum source_id source);

// How many events are in the same group, which follow their leader. 1 for an event in none.
uint32_t event_list_group_size(const struct event_list *list, const struct event *event);

// To and from the value of EVENTS_VARIABLE. Decoding fails on text that encoding did not make.
void event_list_encode(const struct event_list *list, char text[static EVENT_LIST_TEXT_MAX]);
bool event_list_decode(const char *text, struct event_list *list);
