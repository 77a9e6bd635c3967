// The hooks of the CPU's component: each thread has an event set, and samples at its overflows.
#ifdef HAVE_PAPI

#include "hpcrun/sources/papi/component.h"
#include "hpcrun/sources/papi/descriptors.h"
#include "libcommon/primitives/clock.h"

#include "libcommon/primitives/signal_safe.h"

static THREAD_LOCAL struct component_state *running_state;

static void charge_overflows(struct thread *thread, const int *indices, int count, void *context)
{
    struct call_path path = call_path_of_signal(thread, context);
    for (int i = 0; i < count; i++) {
        const struct papi_member *member = &running_state->component->members[indices[i]];
        if (member->event->rate.value == 0)
            continue; // A derived event that shares the counter.
        sample_charge(thread, path, member->metric, (double)member->event->rate.value);
        sample_finish(thread, member->event, path.node, clock_now_ns(), 0);
    }
}

// From PAPI's signal handler.
static void on_overflow(int event_set, void *address, long long counters, void *context)
{
    (void)address;
    papi_descriptors_end_staggering(counters);
    int indices[EVENT_COUNT_MAX], count = EVENT_COUNT_MAX;
    if (!running_state ||
        papi.get_overflow_event_index(event_set, counters, indices, &count) != PAPI_OK)
        return;
    struct thread *thread = sample_enter();
    if (thread)
        charge_overflows(thread, indices, count, context);
    sample_leave(thread);
    if (counters != 1)
        papi_descriptors_restart_group();
}

static int enable_overflows(struct component_state *state)
{
    int status = PAPI_OK;
    for (uint32_t i = 0; i < state->component->count && status == PAPI_OK; i++) {
        const struct papi_member *member = &state->component->members[i];
        int period = (int)member->event->rate.value;
        if (period)
            status = papi.overflow(state->event_set, member->code, period, 0, on_overflow);
    }
    if (status == PAPI_OK)
        papi_descriptors_stagger();
    return status;
}

static int start(struct thread *thread, struct component_state *state)
{
    state->last_node = component_root_node(thread);
    int status = component_build(state);
    running_state = status == PAPI_OK ? state : NULL;
    return status;
}

static bool has_proxies(const struct papi_component *component)
{
    for (uint32_t i = 0; i < component->count; i++)
        if (component->members[i].event->rate.value == 0)
            return true;
    return false;
}

static void read_proxies(struct thread *thread, struct component_state *state,
                         enum papi_reading reading)
{
    const struct papi_component *component = state->component;
    double values[EVENT_COUNT_MAX];
    if (!has_proxies(component) || !component_read(state, values))
        return;
    for (uint32_t i = 0; i < component->count; i++) {
        const struct papi_member *member = &component->members[i];
        if (member->event->rate.value == 0 && reading != READING_DISCARDED)
            sample_add(thread, state->last_node, member->metric, values[i] - state->previous[i]);
        state->previous[i] = values[i];
    }
}

static void stop(struct component_state *state)
{
    running_state = NULL;
    state->component->hooks->teardown(state);
}

const struct papi_hooks papi_thread_hooks = {
    .get_event_set = component_create_event_set,
    .add_event = component_add_event,
    .finalize = enable_overflows,
    .setup = component_start_counting,
    .start = start,
    .read = read_proxies,
    .stop = stop,
    .teardown = component_destroy_event_set,
};

#endif
