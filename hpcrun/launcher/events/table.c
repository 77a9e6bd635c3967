#include "hpcrun/launcher/events/table.h"

#include "hpcrun/launcher/events/events.h"

#include <string.h>

#define DESCRIPTOR(id, name) &name##_descriptor,
const struct source_descriptor *const source_descriptors[SOURCE_COUNT] = {EACH_SOURCE(DESCRIPTOR)};

const struct own_event *own_event_find(const char *name, enum source_id *source)
{
    for (enum source_id id = 0; id < SOURCE_COUNT; id++) {
        for (const struct own_event *own = source_descriptors[id]->own_events; own && own->name;
             own++) {
            if (strcmp(name, own->name) == 0 || (own->alias && strcmp(name, own->alias) == 0)) {
                *source = id;
                return own;
            }
        }
    }
    return NULL;
}

void own_events_list(event_visitor *visit, void *context)
{
    for (enum source_id id = 0; id < SOURCE_COUNT; id++)
        for (const struct own_event *own = source_descriptors[id]->own_events; own && own->name;
             own++)
            visit(own->name, own->help, context);
}

void sources_list(event_visitor *heading, event_visitor *visit, void *context)
{
    for (enum source_id id = 0; id < SOURCE_COUNT; id++)
        if (source_descriptors[id]->list)
            source_descriptors[id]->list(heading, visit, context);
}

void sources_finish(void)
{
    for (enum source_id id = 0; id < SOURCE_COUNT; id++)
        if (source_descriptors[id]->finish)
            source_descriptors[id]->finish();
}

void events_preloads(const struct event_list *list, const char *names[static SOURCE_COUNT + 1])
{
#define LIBRARY(id, name) "libhpcrun_" #name ".so",
    static const char *const libraries[SOURCE_COUNT] = {EACH_SOURCE(LIBRARY)};
    for (int id = SOURCE_COUNT - 1; id >= 0; id--)
        if (source_descriptors[id]->needs_wrappers && source_descriptors[id]->needs_wrappers(list))
            *names++ = libraries[id];
    *names = NULL;
}

bool events_set_environment(const struct event_options *options, const struct event_list *list,
                            struct error *err)
{
    for (enum source_id id = 0; id < SOURCE_COUNT; id++)
        if (source_descriptors[id]->set_environment && event_list_first_of(list, id) &&
            !source_descriptors[id]->set_environment(options, list, err))
            return false;
    return true;
}
