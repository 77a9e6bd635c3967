// Signal-safe.
#include "libcommon/guest/recording/trace.h"

#include "libcommon/guest/storage/storage.h"

#include <sys/param.h>

#include "libcommon/guest/signal_safe.h"

enum { FIRST_CHUNK_SIZE = 256 };

void trace_init(struct trace *trace, uint32_t profile)
{
    *trace = (struct trace){.last_ns = storage_header()->start_clock_ns, .profile = profile};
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
    uint64_t delay_ns = MAX(time_ns - trace->last_ns, 0);
    trace->last_ns += delay_ns;
    if (delay_ns >> 32)
        put(trace, delay_ns >> 32, 0);
    put(trace, (uint32_t)delay_ns, node);
}
