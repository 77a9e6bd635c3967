#include "hpcrun/runtime/sources.h"

const struct source *active_sources[SOURCE_COUNT + 1];

void sources_start(const struct event_list *events)
{
#define HOOKS(id, name) &name##_source,
    static const struct source *const sources[SOURCE_COUNT] = {EACH_SOURCE(HOOKS)};
    const struct source **active = active_sources;
    for (enum source_id id = 0; id < SOURCE_COUNT; id++)
        if (event_list_first_of(events, id) &&
            (!sources[id]->process_start || sources[id]->process_start(events)))
            *active++ = sources[id];
}
