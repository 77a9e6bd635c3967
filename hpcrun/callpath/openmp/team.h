// What the calling thread is doing for OpenMP: whose region it works in, and whether it waits.
// gomp.c and ompt.c tell of it as the runtimes go along, and a sample reads it.
#pragma once

#include "hpcrun/callpath/interface/call_path.h"
#include "hpcrun/state/next_function.h"

#include <stdatomic.h>

// A parallel region. Records are reused but never freed, since a worker does not learn in time that
// its region has ended.
struct region {
    _Alignas(64) _Atomic uint64_t serial; // changes as the region opens and as it closes
    const struct cct *tree;
    struct call_path opener;
    struct region *next;
};

enum wait_kind { WAIT_NONE, WAIT_BARRIER, WAIT_TASKS, WAIT_MUTEX };

// One word, so that a sample never sees half of it. All zeros for a thread that does not wait.
struct wait {
    uint64_t kind : 2; // enum wait_kind
    uint64_t sp : 62;  // the frames below it are part of the wait
};
#define WAIT_HERE(kind) ((struct wait){kind, (uintptr_t)__builtin_frame_address(0)})
#define NO_WAIT ((struct wait){WAIT_NONE, 0})

struct membership {
    const struct region *region; // the last that the thread joined as a worker
    uint64_t serial;
    const struct cct *tree;
    struct call_path opener;
    struct wait wait;
};
extern THREAD_LOCAL struct membership membership;

// On the thread that opens a region. NULL if that is not measured, which the next two accept.
struct region *region_open(void);
void region_close(struct region *region);
// On each thread of the team, as it starts on the region's body.
void region_join(const struct region *region);

// Returns the wait that held before.
static inline struct wait team_set_waiting(struct wait wait)
{
    struct wait before = membership.wait;
    membership.wait = wait;
    return before;
}

struct team_view {
    const struct cct *tree; // that holds `opener`; NULL unless this is a worker of an open region
    struct call_path opener;
    struct wait wait;
};

// Signal-safe.
static inline struct team_view team_view(void)
{
    bool is_open = membership.region && membership.region->serial == membership.serial;
    return (struct team_view){is_open ? membership.tree : NULL, membership.opener, membership.wait};
}

static inline void team_after_fork(void)
{
    membership = (struct membership){0};
}
