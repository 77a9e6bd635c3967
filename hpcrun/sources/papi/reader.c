#ifdef HAVE_PAPI

#include "hpcrun/sources/papi/reader.h"

#include "hpcrun/core/signals.h"
#include "hpcrun/sources/papi/descriptors.h"
#include "libcommon/guest/clock.h"
#include "libcommon/guest/masked_lock.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>

enum { SETUP_PATIENCE_NS = 2 * NS_PER_SECOND, TEARDOWN_PATIENCE_NS = 100 * NS_PER_MS };

static void wake_all(_Atomic uint32_t *word)
{
    RAW_SYSCALL(futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

static void answer(struct papi_reader *reader, uint32_t question)
{
    reader->answered = question;
    wake_all(&reader->answered);
}

static void wait_for_answer(struct papi_reader *reader, uint32_t question, int64_t patience_ns)
{
    int64_t deadline_ns = clock_now_ns() + patience_ns;
    struct timespec deadline = timespec_from_ns(deadline_ns);
    uint32_t answered;
    while ((int32_t)(question - (answered = reader->answered)) > 0 && clock_now_ns() < deadline_ns)
        RAW_SYSCALL(futex, &reader->answered, FUTEX_WAIT_BITSET_PRIVATE, answered, &deadline, NULL,
                    FUTEX_BITSET_MATCH_ANY);
}

static void *serve(void *argument)
{
    struct papi_reader *reader = argument;
    struct component_state *state = &reader->state;
    papi_is_called_by_us = true;
    reader->status = component_build(state);
    uint32_t question = 1;
    while (reader->status == PAPI_OK) {
        answer(reader, question);
        while (reader->asked == question)
            RAW_SYSCALL(futex, &reader->asked, FUTEX_WAIT_PRIVATE, question);
        question = reader->asked;
        if (reader->is_retired) {
            state->component->hooks->teardown(state);
            break;
        }
        double values[EVENT_COUNT_MAX];
        if (component_read(state, values))
            for (uint32_t i = 0; i < state->component->count; i++)
                reader->latest[i] = values[i] - state->previous[i];
    }
    reader->is_retired = true;
    answer(reader, reader->asked);
    return NULL;
}

int papi_reader_start(struct papi_component *component)
{
    struct papi_reader *reader = pages_map(sizeof *reader);
    if (!reader)
        return PAPI_ENOMEM;
    reader->state.component = component;
    reader->asked = 1;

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
    wait_for_answer(reader, 1, SETUP_PATIENCE_NS);
    int status = reader->is_retired ? reader->status : PAPI_OK;
    if (status == PAPI_OK)
        component->reader = reader;
    return status;
}

void papi_reader_refresh(struct papi_reader *reader, int64_t patience_ns)
{
    uint32_t question = ++reader->asked;
    wake_all(&reader->asked);
    wait_for_answer(reader, question, patience_ns);
}

void papi_reader_retire(struct papi_reader *reader)
{
    reader->is_retired = true;
    papi_reader_refresh(reader, TEARDOWN_PATIENCE_NS);
}

#endif
