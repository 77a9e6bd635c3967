// MEMLEAK charges a block to the path that allocated it, whichever thread frees it and when. All
// of its metrics are current at every instant, so a killed run has them too.
#include "hpcrun/sources/heap/heap.h"

#include "hpcrun/runtime/sample.h"
#include "hpcrun/sources/heap/address_table.h"
#include "hpcrun/sources/heap/arrays.h"
#include "hpcrun/sources/heap/blocks.h"
#include "hpcrun/sources/heap/mappings.h"
#include "hpcrun/unwind/unwinder.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/recording/recording.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

// Reservations are looked at around a large block's life, and at every so many allocations.
enum { LARGE_BLOCK = 128 * 1024, LOOK_EVERY = 64 };

// What is known of a block that is about to be released.
struct records {
    bool is_block, is_array;
    struct block block;
    struct array array;
};

static uint32_t first_metric;
static uint64_t tracked_share; // 0 without MEMLEAK
static THREAD_LOCAL uint64_t random_state;
static THREAD_LOCAL unsigned allocation_count;
static volatile bool wrappers_ran;
static FILE *first_stdin, *first_stdout; // static in libc, whatever the program does with them

static bool is_chosen(void)
{
    if (tracked_share == 0 || tracked_share == TRACKED_SHARE_ALL)
        return tracked_share;
    if (!random_state)
        random_state = (uint64_t)clock_now_ns() ^ (uintptr_t)&random_state;
    random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return random_state >> 32 < tracked_share;
}

static void charge_allocation(struct thread *thread, struct call_path path, uintptr_t address,
                              size_t size)
{
    struct block block = {size, heap_site_of(thread, path.node)};
    if (block.site && blocks_add(address, block))
        heap_site_allocate(thread, block.site, MEMORY_BLOCK, size);
    else
        path.node = CCT_NONE;
    sample_count(thread, path, first_metric + HEAP_ALLOCATED);
    if (mappings_reserved_count && (size >= LARGE_BLOCK || ++allocation_count % LOOK_EVERY == 0))
        mappings_look(thread, false);
}

void hpcrun_heap_allocated(void *block, size_t size)
{
    if (!wrappers_ran)
        wrappers_ran = true;
    // An array that is allocated during a pause may be sampled after it.
    bool is_block = sampling_is_on() && is_chosen();
    bool is_array = arrays_want(size) && !(process_holds & ~HOLD_PAUSED);
    struct thread *thread = is_block || is_array ? thread_enter() : NULL;
    if (!thread)
        return;
    int saved_errno = errno;
    uintptr_t address = (uintptr_t)block;
    blocks_prefetch(address);
    struct call_path path = call_path_of_caller(thread);
    if (is_block)
        charge_allocation(thread, path, address, size);
    if (is_array && path.node != CCT_NONE)
        arrays_add(&(struct array){address, size, &thread->profile.bundle.tree, path.node});
    errno = saved_errno;
    sample_leave(thread);
}

// Before our handler has run in a forked child, the tables are copies whose locks nobody will give
// up, and the sites' values are those in the parent's file.
static bool has_parents_state(void)
{
    return current_thread && current_thread->is_forking && !process_owns_state();
}

static void take_records(void *block, struct records *records)
{
    // The allocator is about to read its header, which can come while we wait for our own record.
    __builtin_prefetch((void *)((uintptr_t)block - sizeof(size_t)), true);
    struct thread *thread = thread_enter();
    bool may_take = block && (thread || !has_parents_state());
    records->is_block = may_take && tracked_share && blocks_take((uintptr_t)block, &records->block);
    records->is_array = may_take && arrays_take((uintptr_t)block, &records->array);
    if (mappings_reserved_count && thread && records->is_block &&
        records->block.size >= LARGE_BLOCK)
        mappings_look(thread, false);
    sample_leave(thread);
}

static void charge_release(const struct records *records)
{
    if (records->is_block)
        heap_site_release(records->block.site, MEMORY_BLOCK, records->block.size);
}

void hpcrun_heap_freeing(void *block)
{
    struct records records;
    take_records(block, &records);
    charge_release(&records);
}

void *hpcrun_heap_resize(void *(*resize)(void *, size_t), void *block, size_t size)
{
    struct records records;
    take_records(block, &records);
    void *resized = resize(block, size);
    if (resized || size == 0) {
        charge_release(&records);
        return resized;
    }
    struct thread *thread = thread_enter();
    if (records.is_block)
        blocks_add((uintptr_t)block, records.block);
    if (records.is_array)
        arrays_add(&records.array);
    sample_leave(thread);
    return NULL;
}

static const struct loaded_binary *binary_at(struct thread *thread, const void *code)
{
    const struct mapping *mapping = unwinder_mapping(thread->unwinder, (uintptr_t)code);
    return mapping ? mapping->binary : NULL;
}

static uintptr_t end_of(const void *start, size_t size)
{
    return (uintptr_t)start + roundup(size, (size_t)getpagesize());
}

void hpcrun_heap_mapped(void *start, size_t size, enum mapping_kind kind, const void *caller,
                        const void *allocator)
{
    struct thread *thread = is_chosen() && process_owns_state() ? sample_enter() : NULL;
    if (!thread)
        return;
    int saved_errno = errno;
    struct heap_site *site = heap_site_of(thread, call_path_of_caller(thread).node);
    uintptr_t end = end_of(start, size);
    if (site && binary_at(thread, caller) != binary_at(thread, allocator)) {
        mappings_release(NULL, (uintptr_t)start, end); // It may have been unmapped behind our back.
        mappings_add(thread, (uintptr_t)start, end, kind, site);
    }
    errno = saved_errno;
    sample_leave(thread);
}

// A child that no handler of ours has run in may have the lock of another thread.
enum mapping_kind hpcrun_heap_unmapping(void *start, size_t size)
{
    if (!tracked_share || !size || (uintptr_t)start % getpagesize() != 0 || !process_owns_state())
        return MAPPING_NONE;
    struct thread *thread = sample_enter();
    enum mapping_kind kind = mappings_release(thread, (uintptr_t)start, end_of(start, size));
    sample_leave(thread);
    return kind;
}

void heap_check_wrappers(void)
{
    static bool is_checked;
    if (is_checked)
        return;
    is_checked = true;
    wrappers_ran = false;
    void *volatile block = malloc(1);
    free(block);
    if (!wrappers_ran)
        PROCESS_SAY("this program has its own malloc linked in, so its allocations are not seen; "
                    "link the allocator as a shared library");
}

static uint32_t add_metric(const char *name, const char *description, enum metric_role role)
{
    struct metric_facts facts = {SAMPLING_EXACT, .unit = UNIT_BYTES, .role = role};
    if (tracked_share != TRACKED_SHARE_ALL) {
        description = "bytes of the allocations that -mp chose; not scaled up";
        facts.sampling = SAMPLING_SHARE;
        facts.rate = (double)tracked_share / TRACKED_SHARE_ALL;
    }
    return recording_add_metric(name, description, facts);
}

static void forget_blocks(struct thread *inherited)
{
    (void)inherited;
    blocks_init();
    mappings_init();
    heap_sites_init(first_metric);
    random_state = 0;
}

static bool process_start_heap(const struct event_list *events)
{
    heap_check_wrappers();
    first_stdin = stdin;
    first_stdout = stdout;
    tracked_share = events->tracked_share;
    first_metric = add_metric("Bytes Allocated", "bytes asked for", METRIC_ALLOCATED);
    add_metric("Bytes Freed", "bytes freed, by the path that allocated them", METRIC_OTHER);
    add_metric("Bytes Leaked", "bytes still allocated when the process ended", METRIC_LEAKED);
    add_metric("Bytes At Peak", "bytes allocated or mapped when the process had most",
               METRIC_AT_PEAK);
    forget_blocks(NULL);
    return true;
}

// What the language's libraries keep to the very end is no leak of the program's.
static void release_runtimes_blocks(void)
{
    void (*free_exception_reserve)(void) = dlsym(RTLD_DEFAULT, "_ZN9__gnu_cxx9__freeresEv");
    if (free_exception_reserve)
        free_exception_reserve();
    // These are only counted as freed, since exit has yet to flush them.
    hpcrun_heap_freeing(first_stdin->_IO_buf_base);
    hpcrun_heap_freeing(first_stdout->_IO_buf_base);
}

static void end_process(void)
{
    if (current_thread && sampling_is_on()) {
        mappings_look(current_thread, true);
        heap_sites_flush(current_thread);
    }
    release_runtimes_blocks();
}

const struct source heap_source = {
    .process_start = process_start_heap,
    .thread_stop = heap_sites_flush,
    .after_fork = forget_blocks,
    .process_end = end_process,
};
