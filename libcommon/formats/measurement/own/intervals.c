// Turns a stream's intervals, which come in any order and may overlap, into a trace. At each
// instant that shows the interval that started last of those that have not ended.
#include "libcommon/formats/measurement/own/reading.h"

static int compare_words(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

// Of two that start together, the shorter comes last, so that both are seen.
static int compare_intervals(const void *left, const void *right)
{
    const struct stored_interval *a = left, *b = right;
    return compare_words(a->start_ns, b->start_ns) ?: compare_words(b->end_ns, a->end_ns) ?: compare_words(a->node, b->node);
}

static int compare_times(const void *left, const void *right)
{
    return compare_words(*(const uint64_t *)left, *(const uint64_t *)right);
}

// With times since 1970, and sorted by start. Each lasts a nanosecond at least.
static struct stored_interval *load_intervals(const struct reading *reading, size_t index,
                                              size_t count)
{
    const GArray *chunks = reading_chunks_of(reading, index)->of_kind[CHUNK_TRACE];
    struct stored_interval *all = g_new0(struct stored_interval, count);
    for (size_t i = 0, copied = 0; i < chunks->len; i++) {
        struct cursor chunk = g_array_index(chunks, struct cursor, i);
        size_t size = MIN(chunk.size, count * sizeof *all - copied);
        memcpy((char *)all + copied, chunk.bytes, size);
        copied += size;
    }
    for (struct stored_interval *one = all; one < all + count; one++) {
        one->start_ns = MIN((uint64_t)reading_date_of(reading, one->start_ns), UINT64_MAX - 1);
        one->end_ns = MAX((uint64_t)reading_date_of(reading, one->end_ns), one->start_ns + 1);
        if (one->node >= reading->measurement.profiles[index].node_count)
            one->node = 0; // A running process has added it since the tree was read.
    }
    qsort(all, count, sizeof *all, compare_intervals);
    return all;
}

void reading_replay_intervals(const struct reading *reading, size_t index, trace_batch_fn *take,
                              void *context)
{
    size_t count = reading->measurement.profiles[index].trace_length / 2;
    if (count == 0)
        return;
    g_autofree struct stored_interval *all = load_intervals(reading, index, count);
    g_autofree uint64_t *ends = g_new(uint64_t, count);
    for (size_t i = 0; i < count; i++)
        ends[i] = all[i].end_ns;
    qsort(ends, count, sizeof *ends, compare_times);

    // The start of `all` is reused as the stack of those that have started.
    struct measured_event batch[TRACE_BATCH_MAX];
    for (size_t started = 0, ended = 0, depth = 0, length = 0; ended < count;) {
        bool starts = started < count && all[started].start_ns < ends[ended];
        uint64_t time_ns = starts ? all[started].start_ns : ends[ended++];
        if (starts)
            all[depth++] = all[started++];
        while (depth && all[depth - 1].end_ns <= time_ns)
            depth--;
        batch[length++] = (struct measured_event){time_ns, depth ? all[depth - 1].node : 0};
        if (length == TRACE_BATCH_MAX || ended == count) {
            take(batch, length, context);
            length = 0;
        }
    }
}
