#include "hpcrun/sources/perf/ring.h"

#include "libcommon/primitives/raw_syscall.h"

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

long ring_map(struct ring *ring, int fd, size_t data_size)
{
    size_t page = getauxval(AT_PAGESZ);
    for (data_size = roundup(data_size, page);; data_size /= 2) {
        long mapping =
            RAW_SYSCALL(mmap, NULL, page + data_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        if (!raw_failed(mapping)) {
            *ring = (struct ring){(void *)mapping, data_size, page + data_size};
            return 0;
        }
        if (mapping != -EPERM || data_size <= page)
            return mapping;
    }
}

void ring_close(struct ring *ring)
{
    void *mapping = __atomic_exchange_n(&ring->control, NULL, __ATOMIC_SEQ_CST);
    if (mapping)
        RAW_SYSCALL(munmap, mapping, ring->mapping_size);
}

bool ring_take(struct ring *ring, uint64_t end, uint64_t record[static RING_RECORD_MAX / 8])
{
    while (ring_has_records(ring, end)) {
        const char *data = (char *)ring->control + ring->mapping_size - ring->data_size;
        uint64_t tail = ring->control->data_tail;
        size_t start = tail & (ring->data_size - 1);
        size_t size = ((const struct perf_event_header *)(data + start))->size;
        if (size <= RING_RECORD_MAX) {
            size_t before_wrap = MIN(size, ring->data_size - start);
            memcpy(record, data + start, before_wrap);
            memcpy((char *)record + before_wrap, data, size - before_wrap);
        }
        __atomic_store_n(&ring->control->data_tail, tail + MAX(size, 8), __ATOMIC_RELEASE);
        if (size <= RING_RECORD_MAX)
            return true;
    }
    return false;
}
