// From a list of events as they were typed to one that works on this machine.
#include "hpcrun/launcher/events/events.h"

#include "hpcrun/launcher/events/nearest.h"
#include "hpcrun/launcher/events/table.h"

static bool refuse_unknown(const struct event *event, struct error *err)
{
    if (event_is(event, "RETCNT"))
        return error_set(err, "hpclite does not have HPCToolkit's event 'RETCNT'; it samples, "
                              "and does not count calls");
    struct nearest nearest = nearest_to(event->name);
    own_events_list(nearest_offer, &nearest);
    sources_list(NULL, nearest_offer, &nearest);
    if (nearest.name[0])
        return error_set(err, "unknown event '%s'; did you mean '%s'? hpcrun -L lists what works",
                         event->name, nearest.name);
    struct error cause;
    for (enum source_id id = 0; id < SOURCE_COUNT; id++)
        if (source_descriptors[id]->knows_every_name &&
            !source_descriptors[id]->knows_every_name(&cause))
            return error_set(err, "unknown event '%s'; hpcrun -L lists what works. %s", event->name,
                             cause.text);
    return error_set(err, "unknown event '%s'; hpcrun -L lists what works", event->name);
}

static bool find_event(const struct event_list *list, struct event *event, struct error *err)
{
    const struct source_descriptor *claimant = source_descriptors[event->source];
    if (!claimant->find || claimant->find(event, err))
        return true;
    if (err->text[0])
        return error_add_context(err, "event '%s'", event->name);
    if (event_list_group_size(list, event) == 1)
        while (++event->source < SOURCE_COUNT)
            if (source_descriptors[event->source]->find &&
                source_descriptors[event->source]->find(event, err))
                return true;
    return refuse_unknown(event, err);
}

static bool find_events(struct event_list *list, struct error *err)
{
    for (struct event *event = list->events; event < list->events + list->count; event++) {
        if (!find_event(list, event, err))
            return false;
        if (event_list_find(list, event->name) != event)
            return error_set(err, "event '%s' is given twice", event->name);
    }
    return true;
}

static bool try_events(const struct event_options *options, struct event_list *list,
                       struct error *err)
{
    for (enum source_id id = 0; id < SOURCE_COUNT; id++)
        if (source_descriptors[id]->try_events && event_list_first_of(list, id) &&
            !source_descriptors[id]->try_events(options, list, err))
            return false;
    return true;
}

static bool refuse_lone_proxies(const struct event_list *list, struct error *err)
{
    const struct event *proxy = NULL;
    for (const struct event *event = list->events; event < list->events + list->count; event++) {
        if (event->rate.value == 0)
            proxy = event;
        else if (source_descriptors[event->source]->takes_samples)
            return true;
    }
    return !proxy || error_set(err,
                               "event '%s' takes no samples of its own and is read at another "
                               "event's; add one, such as -e CPUTIME",
                               proxy->name);
}

static bool choose_traced(struct event_list *list, struct error *err)
{
    struct event *chosen = NULL;
    bool has_other_traces = false;
    for (struct event *event = list->events; event < list->events + list->count; event++) {
        const struct source_descriptor *source = source_descriptors[event->source];
        if (event->traced || (!chosen && source->measures_time && source->measures_time(event)))
            chosen = event;
        has_other_traces |= source->has_own_traces;
    }
    if (chosen)
        chosen->traced = true;
    return chosen || has_other_traces || list->count == 0 ||
           error_set(err, "a trace needs an event that measures time; add -e CPUTIME, REALTIME, "
                          "task-clock or cycles");
}

bool events_check(const struct event_options *options, struct event_list *list, struct error *err)
{
    bool works = find_events(list, err) && try_events(options, list, err) &&
                 refuse_lone_proxies(list, err) && (!options->trace || choose_traced(list, err));
    sources_finish();
    return works;
}
