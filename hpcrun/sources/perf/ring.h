// An open perf event and the records that the kernel writes for it. Only a mapping holds the event
// open, so the program can close or reuse any descriptor. A forked child inherits nothing.
// Signal-safe.
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Above a sample with the largest group and the kernel's usual limit on call chains.
enum { RING_RECORD_MAX = 2048, RING_RECORD_USUAL = 512 };

struct ring {
    struct perf_event_mmap_page *control; // NULL while closed
    size_t data_size, mapping_size;
};

// Maps the event with about `data_size` bytes for records, or fewer if the user may not lock that
// much. Returns 0, or the error number negated.
long ring_map(struct ring *ring, int fd, size_t data_size);
// Accepts a closed ring.
void ring_close(struct ring *ring);

// Where the records that have been written so far end.
static inline uint64_t ring_end(const struct ring *ring)
{
    return ring->control ? __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE) : 0;
}

static inline bool ring_has_records(const struct ring *ring, uint64_t end)
{
    return ring->control && ring->control->data_tail < end;
}

// Whether the kernel may have had to leave records out.
static inline bool ring_is_full(const struct ring *ring, uint64_t end)
{
    return ring->control && end - ring->control->data_tail > ring->data_size - RING_RECORD_USUAL;
}

// Moves the oldest record before `end` to `record`. One that is too long is skipped.
bool ring_take(struct ring *ring, uint64_t end, uint64_t record[static RING_RECORD_MAX / 8]);
