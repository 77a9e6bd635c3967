// The hooks of a component whose counters all threads see, such as sde or rapl. It is set up once
// for the process, and what it counts is divided among the threads that are running.
#ifdef HAVE_PAPI

#include "hpcrun/sources/papi/reader.h"

#include <pthread.h>
#include <sys/param.h>

// A reading that comes too late is charged at the next sample.
enum { SAMPLE_PATIENCE_NS = 500 * NS_PER_US, LAST_PATIENCE_NS = 100 * NS_PER_MS };

// Even a thread that runs alone leaves some CPU time to the reader.
#define ALONE_FRACTION 0.9

static pthread_mutex_t users_lock = PTHREAD_MUTEX_INITIALIZER;

// Since the thread's last call: one in the number of threads that were running, and nothing for a
// thread that was blocked.
static double share_of_cpu_time(struct component_state *state)
{
    int64_t own_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID) - state->thread_cpu_ns;
    int64_t all_ns = clock_read_ns(CLOCK_PROCESS_CPUTIME_ID) - state->process_cpu_ns;
    state->thread_cpu_ns += own_ns;
    state->process_cpu_ns += all_ns;
    return own_ns < all_ns ? (double)own_ns / (double)all_ns : 1;
}

static int start_and_take_baseline(struct component_state *state)
{
    int status = component_start_counting(state);
    if (status == PAPI_OK)
        component_read(state, state->previous); // Not every counter starts at 0.
    return status;
}

static int join(struct component_state *state)
{
    struct papi_component *component = state->component;
    pthread_mutex_lock(&users_lock);
    int status = component->reader ? PAPI_OK : papi_reader_start(component);
    if (status == PAPI_OK) {
        component->reader->user_count++;
        share_of_cpu_time(state);
        for (uint32_t i = 0; i < component->count; i++)
            state->previous[i] = component->reader->latest[i];
    }
    pthread_mutex_unlock(&users_lock);
    return status;
}

// Takes `share` of what no thread has charged yet, or all of that if it is less or `share` is NULL.
static double claim(struct papi_reader *reader, uint32_t member, const double *share)
{
    double before = reader->charged[member], amount;
    do {
        double left = reader->latest[member] - before;
        amount = share ? MAX(MIN(*share, left), 0) : left;
    } while (!atomic_compare_exchange_weak(&reader->charged[member], &before, before + amount));
    return amount;
}

// At exit, a counter may be a variable of main's that has gone, and now holds anything.
static bool is_plausible(double amount, double latest)
{
    return amount >= 0 && amount <= MAX(latest - amount, (double)UINT32_MAX);
}

static void read_share(struct thread *thread, struct component_state *state,
                       enum papi_reading reading)
{
    const struct papi_component *component = state->component;
    struct papi_reader *reader = component->reader;
    bool at_sample = reading == READING_AT_SAMPLE;
    if (!papi_reader_refresh(reader, at_sample ? SAMPLE_PATIENCE_NS : LAST_PATIENCE_NS) &&
        at_sample)
        return;
    double fraction = share_of_cpu_time(state);
    bool takes_all = fraction > ALONE_FRACTION || !at_sample;

    for (uint32_t i = 0; i < component->count; i++) {
        double latest = reader->latest[i];
        double share = (latest - state->previous[i]) * fraction;
        if (!component->members[i].is_real)
            share = (double)(int64_t)share;
        double amount = claim(reader, i, takes_all ? NULL : &share);
        state->previous[i] = latest;
        if (at_sample || (reading == READING_LAST && is_plausible(amount, latest)))
            sample_add(thread, state->last_node, component->members[i].metric, amount);
    }
}

// The reader must not keep the process alive after its last thread.
static void leave(struct component_state *state)
{
    struct papi_component *component = state->component;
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
        papi_reader_refresh(component->reader, PAPI_SETUP_PATIENCE_NS);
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
