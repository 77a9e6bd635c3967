#include "hpcrun/sources/common/check/descriptor.h"

static bool needs_wrappers(const struct event_list *list)
{
    return event_list_first_of(list, SOURCE_MPI);
}

static const struct own_event own_events[] = {
    {.name = "MPI", .help = "messages and their bytes, at every call"},
    {0},
};

const struct source_descriptor mpi_descriptor = {
    .own_events = own_events,
    .needs_timer = true,
    .detailed_events = "MPI",
    .needs_wrappers = needs_wrappers,
};
