#include "hpctraceserver/engine/paging.h"

#include "libcommon/formats/database/trace.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    // With pixels this far apart, a read for each is faster than reading all that lies between.
    SPARSE_PIXEL_BYTES = 256 << 10,
    // Half a huge page. Those are faster to read and to map, where a file system has them.
    LONG_EXCERPT_BYTES = 1 << 20,
    // The kernel cuts a request to its readahead window, and this is the usual one.
    REQUEST_BYTES = 128 << 10,
};

static void *page_of(const uint8_t *byte)
{
    return (void *)(byte - (uintptr_t)byte % getpagesize());
}

static void advise(const uint8_t *begin, const uint8_t *end, int advice)
{
    madvise(page_of(begin), end - (const uint8_t *)page_of(begin), advice);
}

static void advise_all(const struct served *served, int order, int page_size)
{
    advise(served->records_begin, served->records_end, order);
    advise(served->records_begin, served->records_end, page_size);
}

// It does not wait, so the reads of all excerpts overlap.
static void start_reading(const struct db_trace *excerpt)
{
    size_t size = excerpt->length * TRACE_RECORD_BYTES;
    for (size_t at = 0; at < size; at += REQUEST_BYTES)
        advise(excerpt->records + at, excerpt->records + MIN(at + REQUEST_BYTES, size),
               MADV_WILLNEED);
}

void paging_expect_search(const struct served *served)
{
    advise_all(served, MADV_RANDOM, MADV_NOHUGEPAGE);
}

void paging_expect_sampling(const struct served *served, const struct db_trace *excerpts,
                            uint32_t count, uint32_t width)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += excerpts[i].length * TRACE_RECORD_BYTES;
    uint64_t mean = total / MAX(count, 1);
    if (mean > (uint64_t)width * SPARSE_PIXEL_BYTES)
        return paging_expect_search(served);
    bool are_long = mean >= LONG_EXCERPT_BYTES;
    advise_all(served, MADV_NORMAL, are_long ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    for (uint32_t i = 0; !are_long && i < count; i++)
        start_reading(&excerpts[i]);
}

void paging_expect_nothing(const struct served *served)
{
    advise(served->records_begin, served->records_end, MADV_NORMAL);
}
