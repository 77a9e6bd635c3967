// The hooks of a component whose counters all threads see, such as sde or rapl. It is set up once
// for the process, and what it counts is divided among the threads that are running.
#ifdef HAVE_PAPI

#include "hpcrun/sources/papi/ledger.h"
#include "hpcrun/sources/papi/reader.h"
#include "hpcrun/sources/papi/sde_callbacks.h"

#include <pthread.h>

static pthread_mutex_t users_lock = PTHREAD_MUTEX_INITIALIZER;

static int start_and_take_baseline(struct component_state *state)
{
    int status = component_start_counting(state);
    if (status == PAPI_OK)
        sde_read_with_callbacks(state, state->previous); // Not every counter starts at 0.
    return status;
}

static int join(struct thread *thread, struct component_state *state)
{
    struct papi_component *component = state->component;
    pthread_mutex_lock(&users_lock);
    int status = component->reader ? PAPI_OK : papi_reader_start(component);
    if (status == PAPI_OK && !ledger_open_account(&component->ledger, thread, state))
        status = PAPI_ENOMEM;
    if (status == PAPI_OK)
        component->reader->user_count++;
    pthread_mutex_unlock(&users_lock);
    return status;
}

static void read_share(struct thread *thread, struct component_state *state,
                       enum papi_reading reading)
{
    struct papi_component *component = state->component;
    if (reading == READING_AT_SAMPLE)
        ledger_note_sample(state->account, state->last_node);
    // A pause, an exec or the exit concerns all threads. One that ends can get its part later.
    bool is_for_all = reading != READING_AT_SAMPLE && !thread->is_ending;
    papi_reader_read(component->reader, reading, is_for_all);
    if (is_for_all)
        ledger_settle(&component->ledger);
}

// The reader must not keep the process alive after its last thread.
static void leave(struct component_state *state)
{
    struct papi_component *component = state->component;
    ledger_close_account(state->account);
    pthread_mutex_lock(&users_lock);
    if (--component->reader->user_count == 0) {
        papi_reader_retire(component->reader);
        component->reader = NULL;
    }
    pthread_mutex_unlock(&users_lock);
}

static void set_suspended(struct papi_component *component, bool is_suspended)
{
    component->is_suspended = is_suspended;
    if (component->reader)
        papi_reader_follow(component->reader);
}

void papi_shared_suspend(struct papi_component *component)
{
    pthread_mutex_lock(&users_lock);
    set_suspended(component, true);
}

void papi_shared_resume(struct papi_component *component)
{
    set_suspended(component, false);
    pthread_mutex_unlock(&users_lock);
}

void papi_shared_after_fork(struct papi_component *component)
{
    component->reader = NULL;
    component->ledger = (struct ledger){0};
    component->is_suspended = false;
    pthread_mutex_init(&users_lock, NULL);
}

const struct papi_hooks papi_shared_hooks = {
    .get_event_set = component_create_event_set,
    .add_event = component_add_event,
    .setup = start_and_take_baseline,
    .start = join,
    .read = read_share,
    .stop = leave,
    .teardown = component_destroy_event_set,
};

#endif
