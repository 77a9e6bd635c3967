#include "hpcrun/runtime/sources.h"

const struct source *active_sources[SOURCE_COUNT + 1];

void sources_start(const struct event_list *events)
{
    const struct source **active = active_sources;
    for (int id = 0; id < SOURCE_COUNT; id++)
        if (source_table[id] && source_table[id]->process_start(events))
            *active++ = source_table[id];
}
