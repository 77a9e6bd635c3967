// A sorted array, the highest first, since the kernel maps downwards.
#include "hpcrun/sources/heap/mappings.h"

#include "libcommon/primitives/clock.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

enum { RANGE_MAX = 1 << 16 }; // as many as Linux gives a process by default

enum { PAGES_AT_ONCE = 1 << 15, TIME_PARTS = 100 };
// Looking at a larger one would take over a tenth of a second.
static const uint64_t reservation_max = UINT64_C(1) << 40;

struct range {
    uintptr_t start, end;
    struct heap_site *site;
    uint64_t counted; // bytes
    enum mapping_kind kind;
};

_Atomic size_t mappings_reserved_count;

static struct masked_lock lock;
static struct range *ranges;
static _Atomic size_t count;
static _Atomic int64_t look_due_ns;

void mappings_init(void)
{
    lock = (struct masked_lock){0};
    count = mappings_reserved_count = 0;
}

// The index of the first range that starts below `address`.
static size_t first_below(uintptr_t address)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (ranges[middle].start < address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool insert(struct range range)
{
    if (count == RANGE_MAX || (!ranges && !(ranges = pages_map(RANGE_MAX * sizeof *ranges))))
        return false;
    size_t at = first_below(range.start);
    memmove(&ranges[at + 1], &ranges[at], (count++ - at) * sizeof *ranges);
    ranges[at] = range;
    mappings_reserved_count += range.kind == MAPPING_RESERVED;
    return true;
}

static uint64_t resident_bytes(uintptr_t start, uintptr_t end)
{
    static uint64_t flags[PAGES_AT_ONCE / 8]; // The lowest bit of each byte is a page's.
    const uint64_t page_size = getpagesize(), ones = UINT64_MAX / 255;
    uint64_t pages = 0;
    for (uint64_t size; start < end; start += size) {
        size = MIN(end - start, PAGES_AT_ONCE * page_size);
        size_t words = howmany(size / page_size, 8);
        flags[words - 1] = 0;
        if (RAW_SYSCALL(mincore, start, size, flags) != 0)
            continue;
        for (size_t i = 0; i < words; i++)
            pages += (flags[i] & ones) * ones >> 56;
    }
    return pages * page_size;
}

// What has shrunk is released first, or the sum would pass through a peak that never was.
static void look_at_all(struct thread *thread)
{
    int64_t start_ns = clock_now_ns();
    for (struct range *range = ranges; range < ranges + count; range++) {
        if (range->kind == MAPPING_RESERVED) {
            heap_site_release(range->site, MEMORY_MAPPING, range->counted);
            range->counted = resident_bytes(range->start, range->end);
        }
    }
    for (struct range *range = ranges; range < ranges + count; range++)
        if (range->kind == MAPPING_RESERVED)
            heap_site_allocate(thread, range->site, MEMORY_MAPPING, range->counted);
    look_due_ns = start_ns + (clock_now_ns() - start_ns) * TIME_PARTS;
}

void mappings_look(struct thread *thread, bool is_last)
{
    if (!mappings_reserved_count || (!is_last && clock_now_ns() < look_due_ns))
        return;
    masked_lock_take(&lock);
    if (is_last || clock_now_ns() >= look_due_ns)
        look_at_all(thread);
    masked_lock_release(&lock);
}

void mappings_add(struct thread *thread, uintptr_t start, uintptr_t end, enum mapping_kind kind,
                  struct heap_site *site)
{
    if (kind == MAPPING_RESERVED && end - start > reservation_max)
        return;
    uint64_t counted = kind == MAPPING_WHOLE ? end - start : 0;
    masked_lock_take(&lock);
    if (insert((struct range){start, end, site, counted, kind}))
        heap_site_allocate(thread, site, MEMORY_MAPPING, counted);
    masked_lock_release(&lock);
}

// Keeps a part of a range that has been removed, with as many of its bytes as fit.
static void keep_part(struct range *old, uintptr_t start, uintptr_t end)
{
    uint64_t counted = MIN(old->counted, end - start);
    if (start < end && insert((struct range){start, end, old->site, counted, old->kind}))
        old->counted -= counted;
}

static void cut_out(struct thread *thread, struct range old, uintptr_t start, uintptr_t end)
{
    uint64_t gone = old.kind == MAPPING_WHOLE ? end - start
                    : thread                  ? resident_bytes(start, end)
                                              : 0;
    if (gone > old.counted)
        heap_site_allocate(thread, old.site, MEMORY_MAPPING, gone - old.counted);
    old.counted -= MIN(gone, old.counted);
    keep_part(&old, old.start, start);
    keep_part(&old, end, old.end);
    heap_site_release(old.site, MEMORY_MAPPING, gone + old.counted);
}

enum mapping_kind mappings_release(struct thread *thread, uintptr_t start, uintptr_t end)
{
    enum mapping_kind kind = MAPPING_NONE;
    if (!count)
        return kind;
    if (thread)
        mappings_look(thread, false);
    masked_lock_take(&lock);
    for (size_t at; (at = first_below(end)) < count && ranges[at].end > start;) {
        struct range old = ranges[at];
        memmove(&ranges[at], &ranges[at + 1], (--count - at) * sizeof *ranges);
        mappings_reserved_count -= old.kind == MAPPING_RESERVED;
        cut_out(thread, old, MAX(start, old.start), MIN(end, old.end));
        kind = old.kind;
    }
    masked_lock_release(&lock);
    return kind;
}
