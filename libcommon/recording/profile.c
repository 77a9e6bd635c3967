// Signal-safe.
#include "libcommon/recording/profile.h"

#include "libcommon/primitives/clock.h"
#include "libcommon/recording/recording.h"
#include "libcommon/recording/storage/storage.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

_Static_assert((int)PARTIAL_REASON_COUNT <= STORED_REASON_COUNT, "the format has room for them");

// A place that comes again after more than this many others is simply stored again.
enum { CREATIONS_SEARCHED = 64 };
enum { INTERVALS_IN_A_GAP = 5 };

struct known_creation {
    struct known_creation *older;
    struct stored_creation *stored;
};

static void *add_nodes(uint32_t profile, size_t size)
{
    return storage_add(CHUNK_NODES, profile, size);
}

bool profile_init(struct profile *profile, struct arena *arena)
{
    profile->stored = recording_add_profile(&profile->number);
    if (!profile->stored)
        return false;
    profile->stored->created_ns = clock_now_ns();
    trace_init(&profile->trace, profile->number, profile->stored->created_ns);
    return cct_init(&profile->bundle.tree, profile->number, add_nodes, arena);
}

bool profile_init_stream(struct profile *profile, uint32_t device, uint32_t stream,
                         struct arena *arena)
{
    if (!profile_init(profile, arena))
        return false;
    profile->stored->thread_count = 1;
    profile->stored->created_ns = storage_header()->start_clock_ns; // Its records come late.
    profile->stored->numbers =
        (struct stored_thread_numbers){PROFILE_STREAM, .device = device, .stream = stream};
    return true;
}

// Of the grid's instants in the interval, those that are later than any so far.
static void note_instants(struct profile *profile, uint32_t node, int64_t start_ns, int64_t end_ns)
{
    const struct stored_header *header = storage_header();
    int64_t step_ns = header->numbers.grid_step_ns;
    int64_t shift_ns = header->start_ns - header->start_clock_ns - header->numbers.grid_origin_ns;
    uint64_t first = (start_ns + shift_ns - 1) / step_ns + 1, last = (end_ns + shift_ns) / step_ns;
    if (first <= last && last > profile->bounded.last_instant)
        bounded_trace_note(profile, node, first, last, false);
}

void profile_trace_interval(struct profile *profile, uint32_t node, int64_t start_ns,
                            int64_t end_ns)
{
    if (node == CCT_NONE || node == CCT_TOP || start_ns <= 0)
        return;
    if (storage_header()->flags & STORED_TRACED)
        trace_append_interval(&profile->trace,
                              (struct stored_interval){start_ns, MAX(start_ns, end_ns), node});
    else if (storage_header()->numbers.grid_step_ns)
        note_instants(profile, node, start_ns, end_ns);
}

static void count_creation(struct profile *profile, struct creation_context creation)
{
    struct known_creation *known = profile->creations;
    for (int i = 0; known && i < CREATIONS_SEARCHED; i++, known = known->older) {
        if (known->stored->creator == creation.profile && known->stored->node == creation.node) {
            known->stored->thread_count++;
            return;
        }
    }
    struct stored_creation first = {creation.profile, creation.node, .thread_count = 1};
    known = arena_allocate(profile->bundle.tree.arena, sizeof *known);
    if (!known)
        return;
    known->older = profile->creations;
    known->stored = storage_add_record(CHUNK_CREATION, profile->number, &first, sizeof first, NULL);
    if (known->stored)
        profile->creations = known;
}

static void trace_root(struct profile *profile, int64_t time_ns, enum bundle_root root)
{
    if (storage_header()->flags & STORED_TRACED) {
        uint32_t node = bundle_root(&profile->bundle, root);
        if (node != CCT_NONE && node != profile->trace.last_node)
            trace_append(&profile->trace, time_ns, node);
    }
}

void profile_trace_no_activity(struct profile *profile, int64_t time_ns)
{
    trace_root(profile, time_ns, ROOT_NO_ACTIVITY);
}

static void mark_gap(struct profile *profile, int64_t now_ns)
{
    int64_t interval_ns = profile->stored->numbers.interval_ns;
    if (interval_ns && now_ns - profile->trace.last_ns > INTERVALS_IN_A_GAP * interval_ns)
        profile_trace_no_activity(profile, profile->trace.last_ns + interval_ns);
}

void profile_begin_thread(struct profile *profile, struct creation_context creation, int64_t now_ns)
{
    profile->bundle.creation = creation;
    if (creation.node != CCT_NONE)
        count_creation(profile, creation);
    profile->stored->thread_count++;
    profile->stored->active_since_ns = now_ns;
    profile->stored->numbers.has_ended = false;
    profile_trace_no_activity(profile, now_ns);
}

void profile_end_thread(struct profile *profile, int64_t now_ns)
{
    struct stored_profile *stored = profile->stored;
    stored->wall_ns += now_ns - stored->active_since_ns;
    stored->active_since_ns = 0;
    stored->last_seen_ns = now_ns;
    mark_gap(profile, now_ns);
    trace_root(profile, now_ns, ROOT_NO_THREAD);
    profile->stored->numbers.interval_ns = 0;
}

void profile_trace(struct profile *profile, uint32_t node, int64_t now_ns, int64_t interval_ns)
{
    mark_gap(profile, now_ns);
    profile->stored->numbers.interval_ns = interval_ns;
    if (node != CCT_NONE && node != CCT_TOP)
        trace_append(&profile->trace, now_ns, node);
}
