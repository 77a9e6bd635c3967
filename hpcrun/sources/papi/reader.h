// A thread that reads a shared component's counters when a sample asks for them. Such a reading may
// allocate, call back into the program, or need a lock that the interrupted code holds, so a signal
// handler cannot make it. The thread makes the component's one event set, and tears it down.
#pragma once

#include "hpcrun/sources/papi/component.h"
#include "libcommon/guest/clock.h"

enum { PAPI_SETUP_PATIENCE_NS = 2 * NS_PER_SECOND };

// Never freed.
struct papi_reader {
    struct component_state state;
    _Atomic uint32_t asked, answered;
    atomic_bool is_retired;
    atomic_int status;                      // of the last set-up
    _Atomic double latest[EVENT_COUNT_MAX]; // since the first

    // For the measured threads.
    unsigned user_count;
    _Atomic double charged[EVENT_COUNT_MAX];
};

// Sets component->reader, and returns PAPI's status.
int papi_reader_start(struct papi_component *component);

// Signal-safe. Brings `latest` up to date and follows the component's `is_suspended`, unless that
// takes longer than `patience_ns`; then it returns false.
bool papi_reader_refresh(struct papi_reader *reader, int64_t patience_ns);

void papi_reader_retire(struct papi_reader *reader);
