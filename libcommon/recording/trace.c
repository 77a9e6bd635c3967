// Signal-safe.
#include "libcommon/recording/trace.h"

#include "libcommon/primitives/clock.h"
#include "libcommon/recording/storage/storage.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

enum { FIRST_CHUNK_SIZE = 256 };

void trace_init(struct trace *trace, uint32_t profile, int64_t created_ns)
{
    *trace = (struct trace){.last_ns = created_ns, .profile = profile};
}

// Each chunk is a quarter larger than the last, so that little of a short trace is unused.
static bool next_chunk(struct trace *trace)
{
    if (trace->chunk_size == RELEASABLE_CHUNK_SIZE)
        storage_release((char *)trace->end - trace->chunk_size);
    size_t count = MAX(FIRST_CHUNK_SIZE, trace->chunk_size * 5 / 4) / sizeof *trace->next;
    count = MIN(count, RELEASABLE_CHUNK_SIZE / sizeof *trace->next);
    trace->next = storage_add(CHUNK_TRACE, trace->profile, count * sizeof *trace->next);
    trace->end = trace->next ? trace->next + count : NULL;
    trace->chunk_size = trace->next ? count * sizeof *trace->next : 0;
    return trace->next;
}

static void put(struct trace *trace, uint32_t delay, uint32_t node)
{
    if (trace->next != trace->end || next_chunk(trace))
        stored_publish(trace->next++, delay, node);
}

void trace_append(struct trace *trace, int64_t time_ns, uint32_t node)
{
    uint64_t delay_us = MAX(time_ns - trace->last_ns, 0) / NS_PER_US;
    trace->last_ns += delay_us * NS_PER_US;
    for (; delay_us > UINT32_MAX; delay_us -= UINT32_MAX) // The thread is still where it was.
        put(trace, UINT32_MAX, trace->last_node ? trace->last_node : node);
    put(trace, delay_us, node);
    trace->last_node = node;
}

void trace_append_interval(struct trace *trace, struct stored_interval interval)
{
    put(trace, interval.start_ns, interval.start_ns >> 32);
    put(trace, interval.end_ns, interval.end_ns >> 32);
    put(trace, interval.node, 0);
}
