// What a row of source_table.h does in the measured process, if the run has one of its events.
// Every hook may be NULL, and runs inside hpcrun, where wrappers see nothing.
#pragma once

#include "hpcrun/settings/event_list.h"

struct link_map;
struct thread;

struct source {
    // Once for each program, before any thread is measured: adds the source's metrics
    // (recording_add_metric) and claims its signal. False if it cannot measure this process; no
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

    // When a library that the program loads later is about to run its constructors. Unlike the
    // others, this runs outside hpcrun.
    void (*library_loaded)(const struct link_map *map);

    // After each asynchronous sample of any source. Signal-safe.
    void (*at_sample)(struct thread *thread, uint32_t node);

    // At exit, after the exiting thread has stopped. Others may still be running.
    void (*process_end)(void);
};

#define DECLARE(id, name) extern const struct source name##_source;
EACH_SOURCE(DECLARE)
#undef DECLARE
