#ifdef HAVE_PAPI

#include "hpcrun/sources/papi/reader.h"

#include "hpcrun/core/signals.h"
#include "hpcrun/sources/papi/descriptors.h"
#include "libcommon/guest/masked_lock.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>

enum { TEARDOWN_PATIENCE_NS = 100 * NS_PER_MS };

static void wake_all(_Atomic uint32_t *word)
{
    RAW_SYSCALL(futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

static void answer(struct papi_reader *reader, uint32_t question)
{
    reader->answered = question;
    wake_all(&reader->answered);
}

static bool wait_for_answer(struct papi_reader *reader, uint32_t question, int64_t patience_ns)
{
    int64_t deadline_ns = clock_now_ns() + patience_ns;
    struct timespec deadline = timespec_from_ns(deadline_ns);
    uint32_t answered;
    while ((int32_t)(question - (answered = reader->answered)) > 0 && clock_now_ns() < deadline_ns)
        RAW_SYSCALL(futex, &reader->answered, FUTEX_WAIT_BITSET_PRIVATE, answered, &deadline, NULL,
                    FUTEX_BITSET_MATCH_ANY);
    return (int32_t)(question - answered) <= 0;
}

static void update_latest(struct papi_reader *reader)
{
    struct component_state *state = &reader->state;
    double values[EVENT_COUNT_MAX];
    if (!component_read(state, values))
        return;
    for (uint32_t i = 0; i < state->component->count; i++) {
        reader->latest[i] = reader->latest[i] + (values[i] - state->previous[i]);
        state->previous[i] = values[i];
    }
}

static void attend(struct papi_reader *reader, bool is_retired)
{
    struct component_state *state = &reader->state;
    bool is_wanted = !is_retired && !state->component->is_suspended && reader->status == PAPI_OK;
    if (state->is_running && !is_retired)
        update_latest(reader);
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
    papi_reader_refresh(reader, PAPI_SETUP_PATIENCE_NS);
    int status = reader->status;
    if (status == PAPI_OK)
        component->reader = reader;
    else
        papi_reader_retire(reader);
    return status;
}

bool papi_reader_refresh(struct papi_reader *reader, int64_t patience_ns)
{
    uint32_t question = ++reader->asked;
    wake_all(&reader->asked);
    return wait_for_answer(reader, question, patience_ns);
}

void papi_reader_retire(struct papi_reader *reader)
{
    reader->is_retired = true;
    papi_reader_refresh(reader, TEARDOWN_PATIENCE_NS);
}

#endif
