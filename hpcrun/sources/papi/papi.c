#ifdef HAVE_PAPI

#include "hpcrun/sources/papi/papi.h"

#include "hpcrun/runtime/own_imports.h"
#include "hpcrun/runtime/signals.h"
#include "hpcrun/sources/event_role.h"
#include "hpcrun/sources/papi/descriptors.h"
#include "hpcrun/sources/papi/reader.h"
#include "hpcrun/sources/papi/sde.h"
#include "libcommon/recording/recording.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { COMPONENT_MAX = 16 };

static struct papi_component components[COMPONENT_MAX];
static uint32_t component_count;
static bool uses_sde, uses_thread_counters, is_inherited;
static atomic_bool is_off;
static atomic_uint pause_count;
static THREAD_LOCAL bool is_in_fork;

void __tsan_init(void) __attribute__((weak, visibility("default")));

static void switch_off(const char *reason, const char *detail)
{
    if (!atomic_exchange(&is_off, true))
        PROCESS_SAY("no more PAPI events in this process: ", reason, detail);
}

// NULL once PAPI must be left alone.
static struct component_state *states_of(struct thread *thread)
{
    return papi_descriptors_are_lost() ? NULL : thread->sources[SOURCE_PAPI];
}

static void read_all(struct thread *thread, uint32_t node, enum papi_reading reading)
{
    struct component_state *states = is_off ? NULL : states_of(thread);
    for (struct component_state *state = states; states && state < states + component_count;
         state++) {
        if (!state->is_running)
            continue;
        if (reading == READING_AT_SAMPLE)
            state->last_node = node;
        // A thread's own counters ran on through a pause that another thread ended.
        bool is_stale =
            state->pause_count != pause_count && state->component->hooks == &papi_thread_hooks;
        state->pause_count = pause_count;
        state->component->hooks->read(thread, state, is_stale ? READING_DISCARDED : reading);
    }
}

static void at_sample(struct thread *thread, uint32_t node)
{
    if (node != CCT_NONE)
        read_all(thread, node, READING_AT_SAMPLE);
}

static void pause_papi(struct thread *thread)
{
    read_all(thread, CCT_NONE, READING_LAST);
}

static void resume_papi(struct thread *thread)
{
    pause_count++;
    read_all(thread, CCT_NONE, READING_DISCARDED);
}

// The parent's event sets count the parent, and stopping them here would stop them there.
static void load_anew_in_child(void)
{
    is_inherited = false;
    const char *problem = papi_library_unload()
                              ? papi_library_load(uses_sde, own_imports_bind_library)
                              : "the program links PAPI, which cannot start again after fork";
    if (problem)
        switch_off(problem, "; perf events need no PAPI");
    for (struct papi_component *c = components; !problem && c < components + component_count; c++)
        for (uint32_t i = 0; i < c->count; i++)
            if (c->members[i].code != PAPI_NULL && !member_look_up(&c->members[i]))
                PROCESS_SAY("this process goes without ", c->members[i].event->name);
}

static void thread_start_papi(struct thread *thread)
{
    static atomic_flag told = ATOMIC_FLAG_INIT;
    papi_is_called_by_us = true;
    if (is_inherited && !is_off)
        load_anew_in_child();
    if (!thread->sources[SOURCE_PAPI])
        thread->sources[SOURCE_PAPI] =
            arena_allocate(&thread->arena, component_count * sizeof(struct component_state));
    struct component_state *states = is_off ? NULL : states_of(thread);
    for (uint32_t i = 0; states && i < component_count; i++) {
        states[i] = (struct component_state){
            .component = &components[i], .pause_count = pause_count, .account = states[i].account};
        int status = components[i].hooks->start(thread, &states[i]);
        states[i].is_running = status == PAPI_OK;
        if (status != PAPI_OK && !atomic_flag_test_and_set(&told))
            PROCESS_SAY("some threads go without ", components[i].members[0].event->name,
                        ": PAPI says: ", papi.strerror(status),
                        status == PAPI_ECOUNT ? "; raise ulimit -n" : "");
    }
    papi_is_called_by_us = false;
}

static void stop_all(struct thread *thread)
{
    struct component_state *states = states_of(thread);
    papi_is_called_by_us = true;
    for (uint32_t i = 0; states && i < component_count; i++) {
        if (states[i].is_running)
            components[i].hooks->stop(&states[i]);
        states[i].is_running = false;
    }
    papi_is_called_by_us = false;
}

static void thread_stop_papi(struct thread *thread)
{
    if (sampling_is_on())
        read_all(thread, CCT_NONE, READING_LAST);
    stop_all(thread);
}

// A library's counters and callbacks do not outlive its destructors.
static void before_exit_handlers(void *unused)
{
    (void)unused;
    struct thread *thread = process_is_measured() ? thread_enter() : NULL;
    if (thread) {
        read_all(thread, CCT_NONE, sampling_is_on() ? READING_AT_EXIT : READING_DISCARDED);
        sde_warn_of_silent_counters();
        stop_all(thread);
        is_off = true;
    }
    sample_leave(thread);
}

void *hpcrun_papi_yield(const char *function)
{
    struct thread *thread = papi_is_called_by_us ? NULL : thread_enter();
    if (thread) {
        thread_stop_papi(thread);
        switch_off("the program uses PAPI itself", "; perf events can run beside it");
    }
    sample_leave(thread);
    return papi_library_find(function);
}

static void enter_fork(void)
{
    is_in_fork = true;
}

static void leave_fork(void)
{
    is_in_fork = false;
}

static void after_fork(struct thread *inherited)
{
    // After clone or _Fork, malloc may be locked for good and a second thread may outlive the
    // first.
    if (!is_in_fork)
        switch_off("it was started by clone, not fork", "; perf events need no PAPI");
    leave_fork();

    if (inherited)
        inherited->sources[SOURCE_PAPI] = NULL;
    papi_descriptors_close();
    for (uint32_t i = 0; i < component_count; i++)
        papi_shared_after_fork(&components[i]);
    is_inherited = uses_thread_counters;
}

static bool is_overflow(const siginfo_t *info)
{
    return info->si_code >= POLL_IN && info->si_code <= POLL_HUP;
}

static struct papi_component *component_for(int number)
{
    for (uint32_t i = 0; i < component_count; i++)
        if (components[i].number == number)
            return &components[i];
    const PAPI_component_info_t *info = papi.get_component_info(number);
    if (!info || component_count == COMPONENT_MAX)
        return NULL;
    struct papi_component *component = &components[component_count++];
    component->number = number;
    component->hooks = papi_component_overflows(info) ? &papi_thread_hooks : &papi_shared_hooks;
    if (component->hooks == &papi_thread_hooks) {
        uses_thread_counters = true;
        signals_claim(info->hardware_intr_sig, is_overflow, NULL);
    }
    return component;
}

static uint32_t add_metric(const struct event *event, bool is_shared)
{
    static char names[EVENT_COUNT_MAX][EVENT_NAME_MAX + 8];
    if (event->rate.value)
        return recording_add_metric(event->name, "PAPI event",
                                    (struct metric_facts){SAMPLING_BY_PERIOD,
                                                          (double)event->rate.value,
                                                          .role = event_role(event->name)});
    char *name = names[event->leader];
    snprintf(name, sizeof *names, "%s (proxy)", event->name);
    return recording_add_metric(name,
                                is_shared ? "PAPI event of the process or node, read at other "
                                            "events' samples and divided among running threads"
                                          : "PAPI event, read at other events' samples",
                                (struct metric_facts){.role = event_role(event->name)});
}

static void add_member(const struct event *event)
{
    int code, status = papi.event_name_to_code(event->name, &code);
    struct papi_component *component =
        status == PAPI_OK ? component_for(papi.get_event_component(code)) : NULL;
    if (!component) {
        PROCESS_SAY("this process goes without ", event->name, ": its PAPI has no such event");
        return;
    }
    PAPI_event_info_t info;
    component->members[component->count++] = (struct papi_member){
        .event = event,
        .name = event->name,
        .code = code,
        .metric = add_metric(event, component->hooks == &papi_shared_hooks),
        .is_real =
            papi.get_event_info(code, &info) == PAPI_OK && info.data_type == PAPI_DATATYPE_FP64,
    };
}

static bool process_start_papi(const struct event_list *events)
{
    const struct event *end = events->events + events->count;
    for (const struct event *event = events->events; event < end; event++)
        uses_sde |= papi_name_is_sde(event->name);
    papi_is_called_by_us = true;
    // PAPI allocates when a thread starts and ends, where that sanitizer's malloc would crash.
    const char *problem = __tsan_init ? "the program runs under ThreadSanitizer"
                                      : papi_library_load(uses_sde, own_imports_bind_library);
    if (problem)
        switch_off(problem, "");
    for (const struct event *event = events->events; event < end && !problem; event++)
        if (event->source == SOURCE_PAPI)
            add_member(event);
    for (uint32_t i = 0; i < component_count; i++)
        if (papi_name_is_sde(components[i].members[0].event->name))
            sde_start(&components[i]);
    papi_is_called_by_us = false;
    pthread_atfork(enter_fork, leave_fork, NULL);
    if (uses_sde)
        process_before_exit_handlers(before_exit_handlers);
    return component_count > 0;
}

const struct source papi_source = {
    .process_start = process_start_papi,
    .thread_start = thread_start_papi,
    .thread_stop = thread_stop_papi,
    .pause = pause_papi,
    .resume = resume_papi,
    .after_fork = after_fork,
    .at_sample = at_sample,
};

#else

#include "hpcrun/state/source.h"

const struct source papi_source = {0}; // The launcher refuses its events.

#endif
