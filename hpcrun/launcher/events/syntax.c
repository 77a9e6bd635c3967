// From the text of -e to a list of events, each with the source that its name points to.
#include "hpcrun/launcher/events/events.h"

#include "hpcrun/launcher/events/table.h"
#include "hpcrun/sources/common/check/typed_event.h"

#include <stdio.h>
#include <string.h>

#define SEPARATORS " \t\r\n;,"
#define DIGITS "0123456789"

// `*own` becomes NULL for an event that has no fixed name.
static struct event *add_name(struct event_list *list, const char *name, size_t length,
                              const struct own_event **own, struct error *err)
{
    struct event *event = event_list_append(list, name, length, err);
    if (!event)
        return NULL;
    if ((*own = own_event_find(event->name, &event->source))) {
        snprintf(event->name, sizeof event->name, "%s", (*own)->name);
        return event;
    }
    for (int id = SOURCE_COUNT - 1; id >= 0; id--) {
        if (source_descriptors[id]->claims && source_descriptors[id]->claims(event)) {
            event->source = id;
            break;
        }
    }
    // A prefix or modifier on a fixed name makes it unknown, not that event.
    if (own_event_find(event->name, &(enum source_id){0}))
        memcpy(event->name, name, length);
    return event;
}

static bool settle_rate(const struct own_event *own, struct event_rate *rate, struct error *err)
{
    if (own->settle_rate)
        return own->settle_rate(rate, err);
    if (rate->value == RATE_UNSET)
        rate->value = 1;
    return (rate->value == 1 && !rate->per_second) ||
           error_set(err, "%s misses nothing and takes no rate%s", own->name,
                     own->rate_hint ? own->rate_hint : "");
}

static bool add_single(struct event_list *list, const char *item, size_t length, struct error *err)
{
    const char *at = memrchr(item, '@', length);
    size_t name_length = at ? (size_t)(at - item) : length;
    if (name_length == 4 && memcmp(item, "NONE", 4) == 0)
        return true;
    const struct own_event *own;
    struct event *event = add_name(list, item, name_length, &own, err);
    return event && (!at || rate_parse(at + 1, length - name_length - 1, &event->rate, err)) &&
           (!own || settle_rate(own, &event->rate, err));
}

// {leader,member,...}[@rate]
static bool add_group(struct event_list *list, const char *item, size_t length, struct error *err)
{
    const char *close = memchr(item, '}', length), *end = item + length;
    if (!close)
        return error_set(err, "the group has no closing brace");
    uint32_t leader = list->count;
    for (const char *name = item + 1; (name += strspn(name, SEPARATORS)) < close;) {
        size_t name_length = strcspn(name, SEPARATORS "}");
        if (memchr(name, '@', name_length))
            return error_set(err, "a group has one rate, after its closing brace");
        const struct own_event *own;
        struct event *event = add_name(list, name, name_length, &own, err);
        if (!event)
            return false;
        if (own || !source_descriptors[event->source]->forms_groups)
            return error_set(err, "only perf events form groups");
        event->leader = leader;
        name += name_length;
    }
    if (list->count == leader)
        return error_set(err, "the group is empty");
    if (close + 1 == end)
        return true;
    if (close[1] != '@')
        return error_set(err, "only @RATE can follow a group");
    return rate_parse(close + 2, end - close - 2, &list->events[leader].rate, err);
}

static bool add_items(struct event_list *list, const char *text, struct error *err)
{
    if (!text[strspn(text, SEPARATORS)])
        return error_set(err, "-e needs the name of an event; hpcrun -L lists them");
    while (*(text += strspn(text, SEPARATORS))) {
        size_t length = *text == '{' ? strcspn(text, "}") : 0;
        length += strcspn(text + length, SEPARATORS);
        if (!(*text == '{' ? add_group : add_single)(list, text, length, err))
            return error_add_context(err, "event '%.*s'",
                                     (int)(length < EVENT_NAME_MAX ? length : EVENT_NAME_MAX),
                                     text);
        text += length;
    }
    return true;
}

static bool add_detailed(struct event_list *list, const char *typed, struct error *err)
{
    if (typed && !add_items(list, typed, err))
        return false;
    for (enum source_id id = 0; id < SOURCE_COUNT; id++) {
        const char *events = source_descriptors[id]->detailed_events;
        if (events && !event_list_first_of(list, id) && !add_items(list, events, err))
            return false;
    }
    return true;
}

static bool lacks_timer(const struct event_list *list)
{
    bool is_needed = false;
    for (uint32_t i = 0; i < list->count; i++)
        is_needed |= source_descriptors[list->events[i].source]->needs_timer;
    return is_needed && !event_list_first_of(list, SOURCE_TIMER);
}

static bool take_decimal(const char **text, double *number)
{
    size_t digits = 0;
    double unit = 1;
    for (*number = 0; **text && strchr(DIGITS, **text); ++*text, digits++)
        *number = *number * 10 + (**text - '0');
    if (**text == '.')
        for (++*text; **text && strchr(DIGITS, **text); ++*text, digits++)
            *number += (**text - '0') * (unit /= 10);
    return digits > 0;
}

bool share_parse(const char *text, double *share)
{
    double part, whole = 1;
    if (!take_decimal(&text, &part))
        return false;
    if (*text == '/' && (text++, !take_decimal(&text, &whole) || whole == 0))
        return false;
    *share = part / whole;
    return !*text && *share <= 1;
}

bool events_parse(const struct event_options *options, struct event_list *list, struct error *err)
{
    double share = 1;
    if (options->tracked_share && !share_parse(options->tracked_share, &share))
        return error_set(err, "-mp takes a share from 0 to 1, such as 0.1 or 1/10, not '%s'",
                         options->tracked_share);
    list->tracked_share = (uint64_t)(share * (double)TRACKED_SHARE_ALL);
    list->count = 0;

    struct event_rate rate = {.value = 1};
    if (options->perf_rate &&
        !rate_parse(options->perf_rate, strlen(options->perf_rate), &rate, err))
        return error_add_context(err, "-c");
    if (rate.value == 0)
        return error_set(err, "-c: a period is at least 1");
    if (options->detailed)
        return add_detailed(list, options->events, err);
    if (options->events && !add_items(list, options->events, err))
        return false;
    return (options->events && !lacks_timer(list)) || add_items(list, "CPUTIME", err);
}
