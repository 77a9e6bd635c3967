#include "hpcrun/sources/common/check/descriptor.h"

#include "hpcrun/sources/papi/check/check.h"

#include <string.h>

static bool claims(struct event *event)
{
    char *name = event->name;
    if (strncasecmp(name, "papi:", 5) != 0)
        return strncmp(name, "PAPI_", 5) == 0 || strstr(name, ":::");
    const char *rest = name + 4 + strspn(name + 4, ":");
    if (*rest)
        memmove(name, rest, strlen(rest) + 1);
    return true;
}

static bool try_events(const struct event_options *options, struct event_list *list,
                       struct error *err)
{
    (void)options;
    return papi_try(list, err);
}

static bool measures_time(const struct event *event)
{
    return event->rate.value &&
           (strcasestr(event->name, "_CYC") || strcasestr(event->name, "CLOCK"));
}

static bool needs_wrappers(const struct event_list *list)
{
    return event_list_first_of(list, SOURCE_PAPI);
}

const struct source_descriptor papi_descriptor = {
    .takes_samples = true,
    .claims = claims,
    .find = papi_find,
    .try_events = try_events,
    .measures_time = measures_time,
    .needs_wrappers = needs_wrappers,
    .list = papi_list,
    .finish = papi_finish,
};
