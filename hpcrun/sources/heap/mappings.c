// A sorted array, the highest first, since the kernel maps downwards.
#include "hpcrun/sources/heap/mappings.h"

#include <string.h>
#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

enum { RANGE_MAX = 1 << 16 }; // as many as Linux gives a process by default

struct range {
    uintptr_t start, end;
    struct heap_site *site;
};

static struct masked_lock lock;
static struct range *ranges;
static _Atomic size_t count;

void mappings_init(void)
{
    lock = (struct masked_lock){0};
    count = 0;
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
    return true;
}

bool mappings_add(uintptr_t start, uintptr_t end, struct heap_site *site)
{
    masked_lock_take(&lock);
    bool is_added = insert((struct range){start, end, site});
    masked_lock_release(&lock);
    return is_added;
}

bool mappings_release(uintptr_t start, uintptr_t end)
{
    if (!count)
        return false;
    bool has_found = false;
    masked_lock_take(&lock);
    for (size_t at; (at = first_below(end)) < count && ranges[at].end > start; has_found = true) {
        struct range old = ranges[at];
        memmove(&ranges[at], &ranges[at + 1], (--count - at) * sizeof *ranges);
        uint64_t size = old.end - old.start;
        if (old.start < start && insert((struct range){old.start, start, old.site}))
            size -= start - old.start;
        if (old.end > end && insert((struct range){end, old.end, old.site}))
            size -= old.end - end;
        heap_site_release(old.site, MEMORY_MAPPING, size);
    }
    masked_lock_release(&lock);
    return has_found;
}
