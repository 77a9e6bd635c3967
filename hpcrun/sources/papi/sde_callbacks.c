#ifdef HAVE_PAPI

#include "hpcrun/sources/papi/sde_callbacks.h"

#include "hpcrun/sources/papi/descriptors.h"
#include "hpcrun/sources/papi/reader.h"
#include "hpcrun/sources/papi/sde.h"

#include <stdlib.h>

// Never freed.
struct relay {
    struct relay *next;
    sde_callback *function;
    void *argument;
    atomic_bool is_measured; // Only libsde knows which are, since a group may hold any.
    _Atomic long long value;
};

static struct relay *_Atomic relays;
static atomic_bool has_found_more;

static long long repeat_value(void *argument)
{
    struct relay *relay = argument;
    if (!papi_is_called_by_us)
        return relay->function(relay->argument);
    if (!atomic_exchange(&relay->is_measured, true))
        has_found_more = true;
    return relay->value;
}

void hpcrun_sde_relay(sde_callback **function, void **argument)
{
    struct thread *thread = thread_enter();
    struct relay *relay = *function ? malloc(sizeof *relay) : NULL;
    sample_leave(thread);
    if (!relay)
        return;
    *relay = (struct relay){.next = relays, .function = *function, .argument = *argument};
    while (!atomic_compare_exchange_weak(&relays, &relay->next, relay))
        continue;
    *function = repeat_value;
    *argument = relay;
}

void hpcrun_sde_forget_callbacks(void)
{
    bool was_any_measured = false;
    for (struct relay *relay = relays; relay; relay = relay->next)
        was_any_measured |= atomic_exchange(&relay->is_measured, false);
    struct papi_reader *reader = was_any_measured ? sde_reader() : NULL;
    if (reader)
        papi_reader_follow(reader); // It may be in one of them now.
}

bool sde_read_with_callbacks(const struct component_state *state,
                             double values[static EVENT_COUNT_MAX])
{
    if (!papi_name_is_sde(state->component->members[0].name))
        return component_read(state, values);
    bool is_read;
    do {
        for (struct relay *relay = relays; relay; relay = relay->next)
            if (relay->is_measured)
                relay->value = relay->function(relay->argument);
        has_found_more = false;
        is_read = component_read(state, values);
    } while (is_read && has_found_more);
    return is_read;
}

#endif
