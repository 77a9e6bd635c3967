// The sources' descriptors, as the launcher walks them.
#pragma once

#include "hpcrun/sources/common/check/descriptor.h"

extern const struct source_descriptor *const source_descriptors[SOURCE_COUNT];

// The own event with this name or alias, and its source; or NULL.
const struct own_event *own_event_find(const char *name, enum source_id *source);

void own_events_list(event_visitor *visit, void *context);

// Calls each source's `list`, or its `finish`.
void sources_list(event_visitor *heading, event_visitor *visit, void *context);
void sources_finish(void);
