#ifdef HAVE_PAPI

#include "hpcrun/sources/papi/component.h"

#include <string.h>

int component_build(struct component_state *state)
{
    const struct papi_component *component = state->component;
    const struct papi_hooks *hooks = component->hooks;
    int status = hooks->get_event_set(state);
    for (uint32_t i = 0; i < component->count && status == PAPI_OK; i++)
        status = hooks->add_event(state, &component->members[i]);
    status = status == PAPI_OK && hooks->finalize ? hooks->finalize(state) : status;
    status = status == PAPI_OK ? hooks->setup(state) : status;
    if (status != PAPI_OK)
        hooks->teardown(state);
    return status;
}

int component_create_event_set(struct component_state *state)
{
    state->event_set = PAPI_NULL;
    int status = papi.register_thread();
    return status == PAPI_OK ? papi.create_eventset(&state->event_set) : status;
}

int component_add_event(struct component_state *state, const struct papi_member *member)
{
    int code, status = papi.event_name_to_code(member->event->name, &code);
    return status == PAPI_OK ? papi.add_event(state->event_set, code) : status;
}

int component_start_counting(struct component_state *state)
{
    return papi.start(state->event_set);
}

void component_destroy_event_set(struct component_state *state)
{
    long long values[EVENT_COUNT_MAX];
    papi.stop(state->event_set, values);
    papi.cleanup_eventset(state->event_set);
    papi.destroy_eventset(&state->event_set);
    papi.unregister_thread();
}

bool component_read(const struct component_state *state, double values[static EVENT_COUNT_MAX])
{
    long long raw[EVENT_COUNT_MAX];
    if (papi.read(state->event_set, raw) != PAPI_OK)
        return false;
    for (uint32_t i = 0; i < state->component->count; i++) {
        const struct papi_member *member = &state->component->members[i];
        bool is_not_yet_defined = raw[i] == -1 && papi_name_is_sde(member->event->name);
        values[i] = is_not_yet_defined ? 0 : (double)raw[i];
        if (member->is_real)
            memcpy(&values[i], &raw[i], sizeof *values);
    }
    return true;
}

#endif
