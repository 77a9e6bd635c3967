#ifdef HAVE_PAPI

#include "hpcrun/sources/papi/component.h"

#include "hpcrun/sources/papi/sde.h"

#include <string.h>

uint32_t component_root_node(struct thread *thread)
{
    return bundle_root(&thread->profile.bundle, thread->is_main ? ROOT_MAIN : ROOT_THREAD);
}

bool member_look_up(struct papi_member *member)
{
    int code;
    bool is_known = (!papi_name_is_sde(member->name) || sde_can_look_up()) &&
                    papi.event_name_to_code(member->name, &code) == PAPI_OK;
    member->code = is_known ? code : PAPI_NULL;
    return is_known;
}

int component_build(struct component_state *state)
{
    const struct papi_component *component = state->component;
    const struct papi_hooks *hooks = component->hooks;
    int status = hooks->get_event_set(state);
    state->counted = 0;
    for (uint32_t i = 0; i < component->count && status == PAPI_OK; i++) {
        if (component->members[i].code == PAPI_NULL)
            continue;
        status = hooks->add_event(state, &component->members[i]);
        state->counted |= UINT64_C(1) << i;
    }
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
    return papi.add_event(state->event_set, member->code);
}

int component_start_counting(struct component_state *state)
{
    return state->counted ? papi.start(state->event_set) : PAPI_OK;
}

void component_destroy_event_set(struct component_state *state)
{
    long long values[EVENT_COUNT_MAX];
    papi.stop(state->event_set, values);
    papi.cleanup_eventset(state->event_set);
    papi.destroy_eventset(&state->event_set);
    papi.unregister_thread();
}

static double value_of(struct papi_member *member, long long raw)
{
    if (papi_name_is_sde(member->name)) {
        if (raw == -1) // It is not defined yet.
            return 0;
        // sde does not say which counters are doubles. But no count is as large as their bits.
        if (raw >= 1LL << 60 || raw <= -(1LL << 60))
            member->is_real = true;
    }
    double real;
    memcpy(&real, &raw, sizeof real);
    return member->is_real ? real : (double)raw;
}

bool component_read(const struct component_state *state, double values[static EVENT_COUNT_MAX])
{
    long long raw[EVENT_COUNT_MAX], *next = raw;
    if (!state->counted || papi.read(state->event_set, raw) != PAPI_OK)
        return false;
    for (uint32_t i = 0; i < state->component->count; i++)
        values[i] = state->counted >> i & 1 ? value_of(&state->component->members[i], *next++) : 0;
    return true;
}

#endif
