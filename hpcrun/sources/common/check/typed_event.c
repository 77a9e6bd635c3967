#include "hpcrun/sources/common/check/typed_event.h"

#include <ctype.h>
#include <string.h>

#define RATE_MAX UINT64_C(1000000000000000)

bool rate_parse(const char *text, size_t length, struct event_rate *rate, struct error *err)
{
    *rate = (struct event_rate){.per_second = length > 0 && text[0] == 'f'};
    size_t first = rate->per_second, end = first;
    for (; end < length && isdigit((unsigned char)text[end]) && rate->value <= RATE_MAX; end++)
        rate->value = rate->value * 10 + (text[end] - '0');
    if (rate->value > RATE_MAX)
        return error_set(err, "the rate '%.*s' is above the limit of 10^15", (int)length, text);
    if (end == first || end < length || (rate->per_second && rate->value == 0))
        return error_set(err,
                         "'%.*s' is not a rate: write a period such as 5000, or samples a second "
                         "such as f200",
                         (int)length, text);
    return true;
}

struct event *event_list_append(struct event_list *list, const char *name, size_t length,
                                struct error *err)
{
    if (list->count == EVENT_COUNT_MAX) {
        error_set(err, "a run takes at most %d events", EVENT_COUNT_MAX);
        return NULL;
    }
    if (length == 0 || length >= EVENT_NAME_MAX) {
        error_set(err, "an event's name has from 1 to %d characters", EVENT_NAME_MAX - 1);
        return NULL;
    }
    struct event *event = &list->events[list->count];
    *event = (struct event){.rate.value = RATE_UNSET, .leader = list->count++};
    memcpy(event->name, name, length);
    return event;
}
