// A source of samples: one row of the table in table.c. Every hook may be NULL, and runs inside
// hpcrun, where wrappers see nothing.
#pragma once

#include "hpcrun/settings/event_list.h"

struct thread;

enum source_id {
    SOURCE_TIMER,
    SOURCE_IO,
    SOURCE_HEAP,
    SOURCE_DATACENTRIC,
    SOURCE_PERF,
    SOURCE_PAPI,
    SOURCE_COUNT
};

struct source {
    // Once for each program, before any thread is measured: adds the source's metrics
    // (recording_add_metric) and claims its signal. False if none of the events is its own; no
    // other hook then runs.
    bool (*process_start)(const struct event_list *events);

    // In the thread itself. They also come round exec: a stop before it, and a start if it fails.
    void (*thread_start)(struct thread *thread);
    void (*thread_stop)(struct thread *thread);

    // In the thread that pauses or resumes sampling for the whole process.
    void (*pause)(struct thread *thread);
    void (*resume)(struct thread *thread);

    // In a forked child, whose nodes so far are void. `inherited` is the forking thread's state, or
    // NULL. If the child is measured, thread_start follows with a fresh one.
    void (*after_fork)(struct thread *inherited);

    // After each asynchronous sample of any source. Signal-safe.
    void (*at_sample)(struct thread *thread, uint32_t node);

    // At exit, after the exiting thread has stopped. Others may still be running.
    void (*process_end)(void);
};

// NULL for a source that was left out of the build.
extern const struct source *const source_table[SOURCE_COUNT];
