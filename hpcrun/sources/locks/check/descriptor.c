#include "hpcrun/sources/common/check/descriptor.h"

static bool needs_wrappers(const struct event_list *list)
{
    return event_list_first_of(list, SOURCE_LOCKS);
}

static const struct own_event own_events[] = {
    {.name = "PTHREAD_WAIT", .help = "waiting for locks, at the waiter and at the holder"},
    {0},
};

const struct source_descriptor locks_descriptor = {
    .own_events = own_events,
    .detailed_events = "PTHREAD_WAIT",
    .needs_wrappers = needs_wrappers,
};
