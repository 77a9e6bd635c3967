#include "hpcrun/callpath/openmp/team.h"

#include "hpcrun/state/thread.h"

THREAD_LOCAL struct membership membership;

static struct region *take_record(struct thread *thread)
{
    struct region *region = thread->spare_regions;
    if (!region)
        return arena_allocate(&thread->arena, sizeof *region);
    thread->spare_regions = region->next;
    return region;
}

// Only the thread that opens a region writes to it.
static void advance_serial(struct region *region)
{
    atomic_store_explicit(&region->serial, region->serial + 1, memory_order_release);
}

struct region *region_open(void)
{
    struct thread *thread = thread_enter();
    struct region *region = thread ? take_record(thread) : NULL;
    if (region) {
        struct registers here = registers_here();
        region->opener = call_path_into_runtime(thread, &here);
        region->tree = &thread->profile.bundle.tree;
        advance_serial(region);
    }
    sample_leave(thread);
    return region;
}

void region_close(struct region *region)
{
    if (!region)
        return;
    advance_serial(region);
    if (current_thread) {
        region->next = current_thread->spare_regions;
        current_thread->spare_regions = region;
    }
}

void region_join(const struct region *region)
{
    if (!region || !current_thread || region->tree == &current_thread->profile.bundle.tree)
        return;
    membership.region = NULL;
    atomic_signal_fence(memory_order_seq_cst);
    membership.serial = region->serial;
    membership.tree = region->tree;
    membership.opener = region->opener;
    atomic_signal_fence(memory_order_seq_cst);
    membership.region = region;
}
