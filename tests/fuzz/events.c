// The event syntax, with the rates of -c and -mp on the next two lines, and the list's way to a
// measured process.
#include "hpcrun/launcher/events/events.h"
#include "hpcrun/launcher/events/nearest.h"
#include "tests/fuzz/fuzz.h"

#include <glib.h>
#include <string.h>

static void check_round_trip(const struct event_list *list)
{
    static struct event_list decoded;
    static char text[EVENT_LIST_TEXT_MAX], again[EVENT_LIST_TEXT_MAX];
    event_list_encode(list, text);
    if (!event_list_decode(text, &decoded) || decoded.count != list->count)
        abort();
    event_list_encode(&decoded, again);
    if (strcmp(text, again) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static struct event_list list;
    g_autofree char *text = g_strndup(size ? (const char *)bytes : "", size);
    event_list_decode(text, &list);

    char *rest = text;
    struct event_options options = {.events = strsep(&rest, "\n")};
    options.perf_rate = strsep(&rest, "\n");
    options.tracked_share = rest;
    struct error err;
    if (!events_parse(&options, &list, &err))
        return 0;
    check_round_trip(&list);
    if (list.count >= 2) {
        struct nearest nearest = nearest_to(list.events[0].name);
        nearest_offer(list.events[1].name, NULL, &nearest);
    }
    return 0;
}
