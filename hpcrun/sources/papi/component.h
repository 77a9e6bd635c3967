// A PAPI event set cannot mix components, so each thread keeps state for each component that the
// run uses, and drives it through that component's hooks.
#pragma once

#include "hpcrun/runtime/sample.h"
#include "hpcrun/sources/papi/library.h"

struct papi_member {
    const struct event *event; // with a period of 0 if it is read at other events' samples
    const char *name;          // as PAPI knows it
    atomic_int code;           // PAPI_NULL leaves it out of the event set
    uint32_t metric;
    atomic_bool is_real; // its 64 bits are a double
};

// See ledger.h. Starts zeroed.
struct ledger {
    struct plain_lock lock;
    struct account *accounts;
};

// The same for all threads. A member's index is its place in every reading.
struct papi_component {
    const struct papi_hooks *hooks;
    int number;
    uint32_t count;
    struct papi_member members[EVENT_COUNT_MAX];

    // Of a component that the threads share.
    struct papi_reader *reader;
    struct ledger ledger;
    atomic_bool is_suspended; // It then has no event set, and its members may change.
};

struct component_state {
    struct papi_component *component;
    bool is_running;
    int event_set;
    uint64_t counted;        // the members that it holds, as bits
    uint32_t last_node;      // of its last sample
    unsigned pause_count;    // when `previous` was read
    struct account *account; // for a shared component
    double previous[EVENT_COUNT_MAX];
};

// What to do with the counts since the previous reading.
enum papi_reading {
    READING_AT_SAMPLE,
    READING_LAST,    // before a stop or a pause: nothing may be left over
    READING_AT_EXIT, // the last, when the program's counters may be gone already
    READING_DISCARDED,
};

// In the order of their calls. Those that return an int give PAPI's status.
struct papi_hooks {
    // These four make an event set. The thread that made it undoes that with `teardown`.
    int (*get_event_set)(struct component_state *state);
    int (*add_event)(struct component_state *state, const struct papi_member *member);
    int (*finalize)(struct component_state *state); // may be NULL
    int (*setup)(struct component_state *state);

    // For each measured thread. Starting gets it an event set: its own, or the process's.
    int (*start)(struct thread *thread, struct component_state *state);
    // Signal-safe.
    void (*read)(struct thread *thread, struct component_state *state, enum papi_reading reading);
    void (*stop)(struct component_state *state);

    void (*teardown)(struct component_state *state);
};

// Counters of one thread, which signal their overflows.
extern const struct papi_hooks papi_thread_hooks;
// Counters of the process or the node, which cannot.
extern const struct papi_hooks papi_shared_hooks;

// Reads the event set and tears it down, and makes it anew. One thread at a time is between them.
void papi_shared_suspend(struct papi_component *component);
void papi_shared_resume(struct papi_component *component);

// In a forked child, where the threads that read shared counters are gone.
void papi_shared_after_fork(struct papi_component *component);

// Where a thread's counts go if it has had no sample.
uint32_t component_root_node(struct thread *thread);

// Sets the member's code from its name. False if that is not known.
bool member_look_up(struct papi_member *member);

// Runs the hooks that make an event set, and tears it down if one fails.
int component_build(struct component_state *state);

// The hooks that are alike for all components.
int component_create_event_set(struct component_state *state);
int component_add_event(struct component_state *state, const struct papi_member *member);
int component_start_counting(struct component_state *state);
void component_destroy_event_set(struct component_state *state);

// Signal-safe for papi_thread_hooks only. A member that is left out reads as 0.
bool component_read(const struct component_state *state, double values[static EVENT_COUNT_MAX]);
