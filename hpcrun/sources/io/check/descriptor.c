#include "hpcrun/sources/common/check/descriptor.h"

static bool needs_wrappers(const struct event_list *list)
{
    return event_list_first_of(list, SOURCE_IO);
}

static const struct own_event own_events[] = {
    {.name = "IO", .help = "bytes read and written, at every call"},
    {0},
};

const struct source_descriptor io_descriptor = {
    .own_events = own_events,
    .detailed_events = "IO",
    .needs_wrappers = needs_wrappers,
};
