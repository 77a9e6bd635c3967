// Signal-safe.
#include "hpcrun/callpath/anchors.h"

#include "hpcrun/unwind/trail.h"

#include "libcommon/primitives/signal_safe.h"

struct anchor {
    struct anchor *outer;
    struct registers registers; // with `pc` at its site
    uint32_t parent;            // of its node
    uint64_t caller_function;
    // The frames from here to the outer anchor are checked by their trail, or if they have none by
    // walking them again.
    bool has_trail;
    struct wide_hash hash;
    struct trail trail;
};

struct anchors {
    struct anchor *innermost, *spare;
    uint32_t root;          // of the whole path
    uint64_t epoch_changes; // after another, the same addresses may be other code
};

static void drop_until(struct anchors *anchors, const struct anchor *kept)
{
    while (anchors->innermost != kept) {
        struct anchor *dropped = anchors->innermost;
        anchors->innermost = dropped->outer;
        dropped->outer = anchors->spare;
        anchors->spare = dropped;
    }
}

void anchors_drop(struct thread *thread)
{
    if (thread->anchors)
        drop_until(thread->anchors, NULL);
}

// Whether the walk arrives at `anchor`, or for NULL at the outermost frame.
static bool walk_to(struct unwinder *unwinder, const struct registers *start,
                    const struct anchor *anchor, struct walk_result *walk)
{
    struct registers stop = {.sp = anchor ? anchor->registers.sp : UINTPTR_MAX};
    *walk = walk_stack_until(unwinder, start, NULL, &stop);
    return !walk->partial &&
           (!anchor || (stop.pc == anchor->registers.pc && stop.sp == anchor->registers.sp &&
                        stop.fp == anchor->registers.fp));
}

static bool leads_to_outer(struct unwinder *unwinder, const struct anchor *anchor)
{
    if (anchor->has_trail)
        return trail_is_intact(&anchor->trail, unwinder);
    struct walk_result walk;
    return walk_to(unwinder, &anchor->registers, anchor->outer, &walk) &&
           walk.hash.first == anchor->hash.first && walk.hash.second == anchor->hash.second;
}

// Goes outwards, so that it only ever looks at frames that are live. NULL if all hold.
static const struct anchor *first_broken(struct unwinder *unwinder, const struct registers *start,
                                         const struct anchor *anchor)
{
    struct walk_result walk;
    if (anchor->registers.sp < start->sp || !walk_to(unwinder, start, anchor, &walk))
        return anchor;
    while (anchor && leads_to_outer(unwinder, anchor))
        anchor = anchor->outer;
    return anchor;
}

static bool is_on_threads_stack(const struct thread *thread, const struct registers *registers)
{
    return thread->stack_low <= registers->sp && registers->sp < thread->stack_high;
}

bool anchors_walk(struct thread *thread, const struct registers *start, struct walk_result *walk)
{
    struct anchors *anchors = thread->anchors;
    struct unwinder *unwinder = thread->unwinder;
    if (!anchors || !is_on_threads_stack(thread, start))
        return false;
    const struct anchor *broken;
    while (anchors->innermost && (broken = first_broken(unwinder, start, anchors->innermost)))
        drop_until(anchors, broken->outer);
    // The checks have overwritten the innermost frames.
    if (anchors->innermost && walk_to(unwinder, start, anchors->innermost, walk) &&
        anchors->epoch_changes == unwinder->epoch_changes)
        return true;
    anchors_drop(thread);
    return false;
}

bool anchors_resume(struct thread *thread, struct path_request *request)
{
    const struct anchor *anchor = thread->anchors->innermost;
    if (request->root != thread->anchors->root)
        return false;
    request->root = anchor->parent;
    request->is_whole = false;
    request->caller_function = anchor->caller_function;
    wide_hash_add(&request->key, anchor->caller_function);
    return true;
}

static bool is_always_shown(struct unwinder *unwinder, uint32_t number)
{
    struct site site = unwinder_frame_site(unwinder, number);
    return site.is_plain && site.role == ROLE_PROGRAM;
}

// A frame that is shown whatever it calls, as its caller is. 0 if there is none.
static uintptr_t choose_frame(struct unwinder *unwinder)
{
    for (uint32_t number = unwinder->frame_count / 2; number > 0; number--)
        if (is_always_shown(unwinder, number) && is_always_shown(unwinder, number + 1))
            return unwinder->frames[number].sp;
    return 0;
}

static bool describe(struct anchor *anchor, struct unwinder *unwinder,
                     const struct registers *start, const struct path_request *request)
{
    uintptr_t sp = anchor->registers.sp = choose_frame(unwinder);
    struct walk_result walk;
    if (!sp || walk_stack_until(unwinder, start, NULL, &anchor->registers).partial ||
        anchor->registers.sp != sp || !walk_to(unwinder, &anchor->registers, anchor->outer, &walk))
        return false;
    anchor->hash = walk.hash;
    anchor->has_trail = anchor->outer && trail_record(&anchor->trail, unwinder, false);
    struct site caller = unwinder_frame_site(unwinder, 1);
    anchor->caller_function = site_function(&caller);
    uint32_t node = insert_frames(request).node;
    if (node != CCT_NONE)
        anchor->parent = cct_parent(&unwinder->thread->profile.bundle.tree, node);
    return node != CCT_NONE;
}

struct addition {
    struct thread *thread;
    const struct registers *start;
    const struct path_request *request;
};

static void add(void *argument)
{
    const struct addition *addition = argument;
    struct thread *thread = addition->thread;
    struct anchors *anchors = thread->anchors;
    if (addition->request->is_whole) {
        anchors->root = addition->request->root;
        anchors->epoch_changes = thread->unwinder->epoch_changes;
    }
    struct anchor *anchor = anchors->spare;
    if (anchor)
        anchors->spare = anchor->outer;
    else if (!(anchor = arena_allocate(&thread->arena, sizeof *anchor)))
        return;
    anchor->outer = anchors->innermost;
    anchors->innermost = anchor;
    if (!describe(anchor, thread->unwinder, addition->start, addition->request))
        drop_until(anchors, anchor->outer);
}

void anchors_add(struct thread *thread, const struct registers *start,
                 const struct path_request *request)
{
    if (!thread->anchors)
        thread->anchors = arena_allocate(&thread->arena, sizeof *thread->anchors);
    if (thread->anchors && is_on_threads_stack(thread, start))
        thread_run_on_own_stack(thread, add, &(struct addition){thread, start, request});
}
