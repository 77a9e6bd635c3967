// A thread that reads a shared component's counters when a sample asks for them. Such a reading may
// allocate, call back into the program, or need a lock that the interrupted code holds, so a signal
// handler cannot make it. The thread makes the component's one event set, and tears it down.
#pragma once

#include "hpcrun/sources/papi/component.h"

// Never freed.
struct papi_reader {
    struct component_state state;
    _Atomic uint32_t asked, answered;
    atomic_uint requests;   // the kinds of reading that were asked for, as bits
    _Atomic int64_t due_ns; // when a sample may ask again
    atomic_bool is_retired, is_exiting, is_in_papi;
    atomic_int status;      // of the last set-up
    _Atomic uint64_t moved; // the members that have counted anything, as bits
    double undivided[EVENT_COUNT_MAX];
    unsigned user_count; // of measured threads
};

// Sets component->reader, and returns PAPI's status.
int papi_reader_start(struct papi_component *component);

// Signal-safe. Has the counters read and divided, and waits for that for a short time, or if
// `is_needed` for as long as it is likely to come.
void papi_reader_read(struct papi_reader *reader, enum papi_reading reading, bool is_needed);

// Waits until the reader has followed the component's `is_suspended`.
void papi_reader_follow(struct papi_reader *reader);

void papi_reader_retire(struct papi_reader *reader);
