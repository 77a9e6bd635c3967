#include "hpcrun/launcher/events/syntax.h"

#include "hpcrun/launcher/events/events.h"
#include "hpcrun/sources/perf/check/builtin.h"

#include <stdio.h>
#include <string.h>

#define SEPARATORS " \t\r\n;,"
#define DIGITS "0123456789"
#define RATE_MAX UINT64_C(1000000000000000)

enum { MICROSECONDS = 1000000, DEFAULT_TIMER_PERIOD = 5000 };

bool rate_parse(const char *text, size_t length, struct event_rate *rate, struct error *err)
{
    *rate = (struct event_rate){.per_second = length > 0 && text[0] == 'f'};
    size_t first = rate->per_second, end = first;
    for (; end < length && strchr(DIGITS, text[end]) && rate->value <= RATE_MAX; end++)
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
    *event = (struct event){.kind = EVENT_PERF, .rate.value = RATE_UNSET, .leader = list->count++};
    memcpy(event->name, name, length);
    return event;
}

// Reads perf's modifiers after the last colon. Precision is no part of a metric's name; u and k
// are.
static void take_modifiers(struct event *event)
{
    char *colon = strrchr(event->name, ':');
    if (!colon || colon == event->name || colon[-1] == ':' || !colon[1] ||
        colon[1 + strspn(colon + 1, "pPuk")])
        return;
    char *kept = colon + 1;
    for (const char *letter = colon + 1; *letter; letter++) {
        if (*letter == 'P')
            event->code.precision = PRECISION_HIGHEST;
        else if (*letter != 'p')
            *kept++ = *letter;
        else if (event->code.precision < PRECISION_MAX)
            event->code.precision++;
    }
    *kept = '\0';
    bool user = strchr(colon, 'u'), kernel = strchr(colon, 'k');
    event->code.exclude_user = kernel && !user;
    event->code.exclude_kernel = user && !kernel;
    if (!user && !kernel)
        *colon = '\0';
}

static bool add_name(struct event_list *list, const char *name, size_t length, struct error *err)
{
    size_t prefix = strncasecmp(name, "papi:", 5) == 0 ? 4 + strspn(name + 4, ":") : 0;
    struct event *event = event_list_append(list, name + prefix, length - prefix, err);
    if (!event)
        return false;
    const struct builtin_event *row = builtin_event_find(event->name);
    if (prefix || strncmp(name, "PAPI_", 5) == 0 || strstr(event->name, ":::")) {
        event->kind = EVENT_PAPI;
    } else if (row && row->kind != EVENT_PERF) {
        event->kind = row->kind;
        snprintf(event->name, sizeof event->name, "%s", row->name);
    } else {
        take_modifiers(event);
    }
    return true;
}

static bool set_timer_rate(struct event *timer, struct error *err)
{
    struct event_rate *rate = &timer->rate;
    if (rate->value == RATE_UNSET)
        rate->value = DEFAULT_TIMER_PERIOD;
    if (rate->per_second)
        *rate = (struct event_rate){.value = (MICROSECONDS + rate->value / 2) / rate->value};
    return rate->value > 0 || error_set(err, "a timer's period is at least 1 microsecond");
}

static bool settle_rate(struct event *event, struct error *err)
{
    if (event->kind == EVENT_CPUTIME || event->kind == EVENT_REALTIME)
        return set_timer_rate(event, err);
    if (event->kind == EVENT_PERF || event->kind == EVENT_PAPI)
        return true;
    if (event->rate.value == RATE_UNSET)
        event->rate.value = 1;
    if (event->kind == EVENT_DATACENTRIC)
        return event->rate.value > 0 || error_set(err, "its period is at least 1");
    return (event->rate.value == 1 && !event->rate.per_second) ||
           error_set(err, "%s misses nothing and takes no rate%s", event->name,
                     event->kind == EVENT_MEMLEAK ? "; -mp tracks a share of allocations" : "");
}

static bool add_single(struct event_list *list, const char *item, size_t length, struct error *err)
{
    const char *at = memrchr(item, '@', length);
    size_t name_length = at ? (size_t)(at - item) : length;
    if (name_length == 4 && memcmp(item, "NONE", 4) == 0)
        return true;
    if (!add_name(list, item, name_length, err))
        return false;
    struct event *event = &list->events[list->count - 1];
    return (!at || rate_parse(at + 1, length - name_length - 1, &event->rate, err)) &&
           settle_rate(event, err);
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
        if (!add_name(list, name, name_length, err))
            return false;
        if (list->events[list->count - 1].kind != EVENT_PERF)
            return error_set(err, "only perf events form groups");
        list->events[list->count - 1].leader = leader;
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
    return add_items(list, options->events ? options->events : "CPUTIME", err);
}
