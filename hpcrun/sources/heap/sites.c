// Sites whose bytes have changed since the last peak are on a list, and a new peak copies only
// those. So the cost of a call does not grow with the number of sites.
#include "hpcrun/sources/heap/sites.h"

#include "hpcrun/runtime/resident.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/recording/values.h"

#include "libcommon/primitives/signal_safe.h"

// Threads would queue for one total, so together they may keep this part of the peak out of it.
enum { UNTOLD_PART = 256 };
// A run without samples checks its resident memory each time the peak has risen by this much.
enum { CHECK_EVERY_BYTES = 1 << 20 };

struct heap_site {
    double *values;
    double mapped;
    struct heap_site *next_changed;
    atomic_bool has_changed;
};

static struct heap {
    _Alignas(64) _Atomic int64_t live;
    _Alignas(64) struct heap_site *_Atomic changed;
    struct plain_lock lock; // for a new peak
    _Alignas(64) _Atomic int64_t peak, untold_max;
    uint32_t first_metric;
} heap;

static THREAD_LOCAL int64_t untold;

void heap_sites_init(uint32_t first_metric)
{
    heap = (struct heap){.first_metric = first_metric};
    untold = 0;
}

struct heap_site *heap_site_of(struct thread *thread, uint32_t node)
{
    struct pair_table *sites = thread->sources[SOURCE_HEAP];
    if (!sites &&
        !(sites = thread->sources[SOURCE_HEAP] = arena_allocate(&thread->arena, sizeof *sites)))
        return NULL;
    struct heap_site *site = pair_table_find(sites, node, 0);
    if (site)
        return site;
    double *values = profile_values(&thread->profile, node, heap.first_metric, HEAP_VALUE_COUNT);
    site = values ? arena_allocate(&thread->arena, sizeof *site) : NULL;
    if (!site || !pair_table_add(sites, (struct pair_slot){node, 0, site}, &thread->arena))
        return NULL;
    site->values = values;
    return site;
}

static inline void add_shared(double *value, double amount)
{
    if (is_only_thread())
        *value += amount;
    else
        value_add_shared(value, amount);
}

static void note_change(struct heap_site *site)
{
    if (is_only_thread()) {
        atomic_store_explicit(&site->has_changed, true, memory_order_relaxed);
        site->next_changed = heap.changed;
        atomic_store_explicit(&heap.changed, site, memory_order_relaxed);
    } else if (!atomic_exchange(&site->has_changed, true)) {
        site->next_changed = heap.changed;
        while (!atomic_compare_exchange_weak(&heap.changed, &site->next_changed, site))
            continue;
    }
}

static inline void change(struct heap_site *site, enum memory_kind kind, int64_t bytes)
{
    add_shared(kind == MEMORY_BLOCK ? &site->values[HEAP_LEAKED] : &site->mapped, (double)bytes);
    if (!site->has_changed)
        note_change(site);
    untold += bytes;
}

// Returns the total.
static int64_t tell(void)
{
    int64_t bytes = untold;
    untold = 0;
    if (!is_only_thread())
        return atomic_fetch_add(&heap.live, bytes) + bytes;
    atomic_store_explicit(&heap.live, heap.live + bytes, memory_order_relaxed);
    return heap.live;
}

static void record_peak(int64_t live, bool is_alone)
{
    atomic_store_explicit(&heap.peak, live, memory_order_relaxed);
    struct heap_site *site = is_alone ? heap.changed : atomic_exchange(&heap.changed, NULL);
    if (is_alone)
        atomic_store_explicit(&heap.changed, NULL, memory_order_relaxed);
    for (struct heap_site *next; site; site = next) {
        next = site->next_changed;
        atomic_store_explicit(&site->has_changed, false, memory_order_release);
        if (!is_alone)
            atomic_thread_fence(memory_order_seq_cst); // A later change lists the site again.
        site->values[HEAP_AT_PEAK] = site->values[HEAP_LEAKED] + site->mapped;
    }
}

void heap_sites_flush(struct thread *thread)
{
    int64_t live = tell(), peak = heap.peak;
    if (live <= peak)
        return;
    if (is_only_thread()) {
        record_peak(live, true);
    } else {
        plain_lock_take(&heap.lock);
        live = heap.live;
        if (live > heap.peak) {
            record_peak(live, false);
            heap.untold_max = live / UNTOLD_PART / (live_thread_count + 1);
        }
        plain_lock_release(&heap.lock);
    }
    if (live / CHECK_EVERY_BYTES != peak / CHECK_EVERY_BYTES)
        resident_keep_fresh(thread, clock_now_ns());
}

void heap_site_allocate(struct thread *thread, struct heap_site *site, enum memory_kind kind,
                        uint64_t size)
{
    if (kind == MEMORY_BLOCK)
        site->values[HEAP_ALLOCATED] += (double)size;
    change(site, kind, (int64_t)size);
    if (untold > heap.untold_max)
        heap_sites_flush(thread);
}

void heap_site_release(struct heap_site *site, enum memory_kind kind, uint64_t size)
{
    if (kind == MEMORY_BLOCK)
        add_shared(&site->values[HEAP_FREED], (double)size);
    change(site, kind, -(int64_t)size);
    if (-untold > heap.untold_max || !current_thread)
        tell();
}
