#include "hpcrun/sources/common/check/descriptor.h"

static bool needs_wrappers(const struct event_list *list)
{
    return event_list_first_of(list, SOURCE_HEAP) || event_list_find(list, "DATACENTRIC");
}

static const struct own_event own_events[] = {
    {.name = "MEMLEAK",
     .help = "bytes allocated, freed, leaked and at the peak, at every call",
     .rate_hint = "; -mp tracks a share of allocations"},
    {0},
};

const struct source_descriptor heap_descriptor = {
    .own_events = own_events,
    .needs_wrappers = needs_wrappers,
};
