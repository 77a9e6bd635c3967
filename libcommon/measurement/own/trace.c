// A profile's trace, which stays in the file until it is asked for.
#include "libcommon/guest/clock.h"
#include "libcommon/measurement/own/reading.h"

#include <sys/mman.h>

enum { BATCH_SIZE = 1024, RELEASE_EVERY = 4 << 20 };

// Every chunk but the last was full before the file was opened. In that one, a running process may
// have added events for nodes that have not been read.
void reading_measure_trace(struct reading *reading, size_t index)
{
    const GArray *chunks = reading_chunks_of(reading, index)->trace;
    struct measured_profile *profile = &reading->measurement.profiles[index];
    if (!chunks)
        return;
    for (size_t i = 0; i + 1 < chunks->len; i++)
        profile->trace_length +=
            g_array_index(chunks, struct cursor, i).size / sizeof(struct stored_event);
    struct cursor last = g_array_index(chunks, struct cursor, chunks->len - 1);
    for (const uint8_t *event; (event = cursor_take(&last, sizeof(struct stored_event)));) {
        uint64_t word = stored_word_read(event);
        if (!word || word >> 32 >= profile->node_count) {
            reading->bad_records += word != 0;
            return;
        }
        profile->trace_length++;
    }
}

struct replay {
    trace_batch_fn *take;
    void *context;
    size_t node_count;
    uint64_t time_ns, left;
};

static void replay_chunk(struct replay *replay, struct cursor in)
{
    struct measured_event batch[BATCH_SIZE];
    size_t count = 0;
    for (const uint8_t *event; replay->left && (event = cursor_take(&in, sizeof(stored_word)));) {
        uint64_t word = stored_word_read(event), delay_us = (uint32_t)word, node = word >> 32;
        bool is_sound =
            word && node < replay->node_count &&
            !__builtin_add_overflow(replay->time_ns, delay_us * NS_PER_US, &replay->time_ns);
        replay->left = is_sound ? replay->left - 1 : 0;
        if (is_sound)
            batch[count++] = (struct measured_event){replay->time_ns, node};
        if (count == BATCH_SIZE) {
            replay->take(batch, count, replay->context);
            count = 0;
        }
    }
    if (count)
        replay->take(batch, count, replay->context);
}

void own_read_trace(const struct measurement *measurement, size_t index, trace_batch_fn *take,
                    void *context)
{
    const struct reading *reading = (const struct reading *)measurement;
    const struct measured_profile *profile = &measurement->profiles[index];
    const struct profile_chunks *parts = reading_chunks_of(reading, index);
    const GArray *chunks = parts->trace;
    struct replay replay = {take, context, profile->node_count,
                            reading_date_of(reading, parts->facts->created_ns),
                            profile->trace_length};
    size_t unreleased = 0;
    for (size_t i = 0; replay.left && i < chunks->len; i++) {
        struct cursor in = g_array_index(chunks, struct cursor, i);
        replay_chunk(&replay, in);
        unreleased += in.size;
        // Keeps the memory of a long trace from adding up.
        if (reading->file.size > RELEASE_EVERY && (unreleased > RELEASE_EVERY || !replay.left)) {
            madvise((void *)reading->file.bytes, reading->file.size, MADV_DONTNEED);
            unreleased = 0;
        }
    }
}
