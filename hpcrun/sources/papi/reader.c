#ifdef HAVE_PAPI

#include "hpcrun/sources/papi/reader.h"

#include "hpcrun/runtime/signals.h"
#include "hpcrun/sources/papi/descriptors.h"
#include "hpcrun/sources/papi/ledger.h"
#include "hpcrun/sources/papi/sde_callbacks.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/masked_lock.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <string.h>
#include <sys/param.h>

enum {
    SAMPLE_SPACING_NS = NS_PER_MS, // however many threads take samples, and however fast
    SAMPLE_PATIENCE_NS = 500 * NS_PER_US,
    BLOCKED_PATIENCE_NS = 100 * NS_PER_MS, // A callback may want a lock that the asker holds.
    FULL_PATIENCE_NS = 2 * NS_PER_SECOND,
};

static void wake_all(_Atomic uint32_t *word)
{
    RAW_SYSCALL(futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

static void answer(struct papi_reader *reader, uint32_t question)
{
    reader->answered = question;
    wake_all(&reader->answered);
}

static bool ask(struct papi_reader *reader, int64_t patience_ns)
{
    uint32_t question = ++reader->asked;
    wake_all(&reader->asked);
    int64_t deadline_ns = clock_now_ns() + patience_ns;
    struct timespec deadline = timespec_from_ns(deadline_ns);
    uint32_t answered;
    while ((int32_t)(question - (answered = reader->answered)) > 0 && clock_now_ns() < deadline_ns)
        RAW_SYSCALL(futex, &reader->answered, FUTEX_WAIT_BITSET_PRIVATE, answered, &deadline, NULL,
                    FUTEX_BITSET_MATCH_ANY);
    return (int32_t)(question - answered) <= 0;
}

static void ask_patiently(struct papi_reader *reader)
{
    if (!ask(reader, BLOCKED_PATIENCE_NS) && !reader->is_in_papi)
        ask(reader, FULL_PATIENCE_NS); // It has only had no CPU yet.
}

// At exit, a counter may be a variable of main's that has gone, and now holds anything.
static bool is_plausible(double count, double previous)
{
    return count >= 0 && count <= MAX(previous, (double)UINT32_MAX);
}

static void read_counters(struct papi_reader *reader)
{
    struct component_state *state = &reader->state;
    double values[EVENT_COUNT_MAX];
    reader->is_in_papi = true;
    bool is_read = sde_read_with_callbacks(state, values);
    reader->is_in_papi = false;
    bool is_exiting = reader->is_exiting;
    for (uint32_t i = 0; is_read && i < state->component->count; i++) {
        double count = values[i] - state->previous[i];
        if (is_exiting && papi_name_is_sde(state->component->members[i].name) &&
            !is_plausible(count, state->previous[i]))
            continue;
        reader->undivided[i] += count;
        reader->moved |= (uint64_t)(count != 0) << i;
        state->previous[i] = values[i];
    }
}

static void divide(struct papi_reader *reader, unsigned requests)
{
    if (requests & 1U << READING_DISCARDED)
        memset(reader->undivided, 0, sizeof reader->undivided);
    if (ledger_divide(&reader->state.component->ledger, reader->undivided))
        memset(reader->undivided, 0, sizeof reader->undivided);
}

static void attend(struct papi_reader *reader, bool is_retired)
{
    struct component_state *state = &reader->state;
    bool is_wanted = !is_retired && !state->component->is_suspended && reader->status == PAPI_OK;
    unsigned requests = atomic_exchange(&reader->requests, 0);
    if (state->is_running && (requests || state->component->is_suspended))
        read_counters(reader);
    if (requests)
        divide(reader, requests);
    if (state->is_running && !is_wanted)
        state->component->hooks->teardown(state);
    else if (!state->is_running && is_wanted)
        reader->status = component_build(state);
    state->is_running = is_wanted && reader->status == PAPI_OK;
}

static void *serve(void *argument)
{
    struct papi_reader *reader = argument;
    papi_is_called_by_us = true;
    process_source_threads++;
    for (bool is_retired = false; !is_retired;) {
        uint32_t question;
        while ((question = reader->asked) == reader->answered)
            RAW_SYSCALL(futex, &reader->asked, FUTEX_WAIT_PRIVATE, question);
        is_retired = reader->is_retired;
        attend(reader, is_retired);
        answer(reader, is_retired ? reader->asked : question);
    }
    process_source_threads--;
    return NULL;
}

int papi_reader_start(struct papi_component *component)
{
    struct papi_reader *reader = pages_map(sizeof *reader);
    if (!reader)
        return PAPI_ENOMEM;
    reader->state.component = component;

    // None of the program's signals may go to this thread.
    sigset_t all;
    sigfillset(&all);
    uint64_t mask = signal_mask_change(SIG_SETMASK, signal_bits(&all));
    pthread_t id;
    int error = NEXT(pthread_create)(&id, NULL, serve, reader);
    signal_mask_change(SIG_SETMASK, mask);
    if (error)
        return PAPI_ESYS;
    pthread_detach(id);
    ask(reader, FULL_PATIENCE_NS);
    int status = reader->status;
    if (status == PAPI_OK)
        component->reader = reader;
    else
        papi_reader_retire(reader);
    return status;
}

static bool is_due(struct papi_reader *reader)
{
    int64_t now_ns = clock_now_ns(), due_ns = reader->due_ns;
    return now_ns >= due_ns &&
           atomic_compare_exchange_strong(&reader->due_ns, &due_ns, now_ns + SAMPLE_SPACING_NS);
}

void papi_reader_read(struct papi_reader *reader, enum papi_reading reading, bool is_needed)
{
    if (reading == READING_AT_SAMPLE && !is_due(reader))
        return;
    bool is_late = reader->asked != reader->answered;
    if (reading == READING_AT_EXIT)
        reader->is_exiting = true;
    reader->requests |= 1U << reading;
    if (reading == READING_AT_EXIT)
        ask(reader, FULL_PATIENCE_NS);
    else if (is_needed)
        ask_patiently(reader);
    else
        ask(reader, is_late ? 0 : SAMPLE_PATIENCE_NS);
}

void papi_reader_follow(struct papi_reader *reader)
{
    ask(reader, FULL_PATIENCE_NS);
}

void papi_reader_retire(struct papi_reader *reader)
{
    reader->is_retired = true;
    ask_patiently(reader);
}

#endif
