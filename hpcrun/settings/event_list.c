#include "hpcrun/settings/event_list.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The text is the tracked share, and then for each event these numbers and its name, all after a
// space. A name holds no space.
#define EACH_NUMBER(DO)                                                                            \
    DO(source)                                                                                     \
    DO(rate.value)                                                                                 \
    DO(rate.per_second)                                                                            \
    DO(leader)                                                                                     \
    DO(traced)                                                                                     \
    DO(by_variable)                                                                                \
    DO(code.type)                                                                                  \
    DO(code.config[0])                                                                             \
    DO(code.config[1])                                                                             \
    DO(code.config[2])                                                                             \
    DO(code.core_type)                                                                             \
    DO(code.auxiliary)                                                                             \
    DO(code.precision)                                                                             \
    DO(code.exclude_user)                                                                          \
    DO(code.exclude_kernel)

const struct event *event_list_find(const struct event_list *list, const char *name)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (event_is(&list->events[i], name))
            return &list->events[i];
    return NULL;
}

const struct event *event_list_first_of(const struct event_list *list, enum source_id source)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->events[i].source == source)
            return &list->events[i];
    return NULL;
}

uint32_t event_list_group_size(const struct event_list *list, const struct event *event)
{
    uint32_t size = 0;
    for (uint32_t i = 0; i < list->count; i++)
        size += list->events[i].leader == event->leader;
    return size;
}

void event_list_encode(const struct event_list *list, char text[static EVENT_LIST_TEXT_MAX])
{
    text += sprintf(text, "%" PRIu64, list->tracked_share);
    for (const struct event *event = list->events; event < list->events + list->count; event++) {
#define WRITE(field) text += sprintf(text, " %" PRIu64, (uint64_t)event->field);
        EACH_NUMBER(WRITE)
#undef WRITE
        text += sprintf(text, " %s", event->name);
    }
}

// Leaves `*text` NULL from the first failure on.
static uint64_t take_number(const char **text)
{
    if (!*text)
        return 0;
    char *end;
    uint64_t number = strtoull(*text, &end, 10);
    *text = end == *text ? NULL : end;
    return number;
}

static const char *take_event(const char *text, struct event *event)
{
#define READ(field) event->field = take_number(&text);
    EACH_NUMBER(READ)
#undef READ
    if (!text || *text++ != ' ')
        return NULL;
    size_t length = strcspn(text, " ");
    if (length == 0 || length >= EVENT_NAME_MAX || (unsigned)event->source >= SOURCE_COUNT)
        return NULL;
    memcpy(event->name, text, length);
    event->name[length] = '\0';
    return text + length;
}

bool event_list_decode(const char *text, struct event_list *list)
{
    list->tracked_share = take_number(&text);
    for (list->count = 0; text && *text; list->count++) {
        if (list->count == EVENT_COUNT_MAX)
            return false;
        struct event *event = &list->events[list->count];
        text = take_event(text, event);
        if (event->leader > list->count)
            return false;
    }
    return text != NULL;
}
