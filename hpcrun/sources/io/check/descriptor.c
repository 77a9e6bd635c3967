#include "hpcrun/sources/common/check/descriptor.h"

static bool needs_wrappers(const struct event_list *list)
{
    return event_list_first_of(list, SOURCE_IO);
}

static const struct own_event own_events[] = {
    {.name = "IO", .help = "calls, bytes and time, by call path and by file"},
    {0},
};

const struct source_descriptor io_descriptor = {
    .own_events = own_events,
    .detailed_events = "IO",
    .needs_wrappers = needs_wrappers,
};
