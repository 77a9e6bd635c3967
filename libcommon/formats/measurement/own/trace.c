// A profile's trace, which stays in the file until it is asked for.
#include "libcommon/cct/placeholder.h"
#include "libcommon/formats/measurement/own/reading.h"
#include "libcommon/primitives/clock.h"

#include <fcntl.h>

enum { MIN_COPIED_CHUNK = 16 << 10, MAX_COPIED_CHUNK = 64 << 10 };

// A thread that was alive at the end could not close its trace, and readers would stretch its last
// sample. This is the node for the event that does so, or 0 if none is needed.
static uint32_t closing_node(const struct reading *reading, size_t index)
{
    const struct measured_profile *profile = &reading->measurement.profiles[index];
    if (profile->kind == PROFILE_STREAM ||
        !reading_chunks_of(reading, index)->facts->active_since_ns)
        return 0;
    for (uint32_t node = 1; node < profile->node_count; node++)
        if (profile->nodes[node].module == MODULE_PLACEHOLDER &&
            profile->nodes[node].elf_addr == PLACEHOLDER_NO_ACTIVITY)
            return node;
    return 0;
}

// Every chunk but the last was full before the file was opened. In that one, a running process may
// have added events for nodes that have not been read.
void reading_measure_trace(struct reading *reading, size_t index)
{
    struct profile_chunks *parts = reading_chunks_of(reading, index);
    const GArray *chunks = parts->of_kind[CHUNK_TRACE];
    struct measured_profile *profile = &reading->measurement.profiles[index];
    profile->trace_is_bounded = !chunks && parts->of_kind[CHUNK_BOUNDED_TRACE];
    if (profile->trace_is_bounded)
        profile->trace_length = BOUNDED_EVENTS_MAX;
    if (!chunks)
        return;
    parts->closing_node = closing_node(reading, index);
    profile->trace_length = parts->closing_node != 0;
    for (size_t i = 0; i + 1 < chunks->len; i++)
        profile->trace_length +=
            g_array_index(chunks, struct cursor, i).size / sizeof(struct stored_event);
    bool is_stream = profile->kind == PROFILE_STREAM;
    struct cursor last = g_array_index(chunks, struct cursor, chunks->len - 1);
    for (const uint8_t *event; (event = cursor_take(&last, sizeof(struct stored_event)));) {
        uint64_t word = stored_word_read(event);
        if (!word || (!is_stream && word >> 32 >= profile->node_count)) {
            reading->bad_records += word != 0;
            break;
        }
        profile->trace_length++;
    }
    if (is_stream)
        profile->trace_length =
            profile->trace_length * sizeof(stored_word) / sizeof(struct stored_interval) * 2;
}

struct replay {
    trace_batch_fn *take;
    void *context;
    size_t node_count;
    uint64_t time_ns, left;
};

// Stops at the first event that is unpublished or makes no sense.
static void replay_batch(struct replay *replay, const stored_word *words, size_t wanted)
{
    struct measured_event batch[TRACE_BATCH_MAX];
    uint64_t time_ns = replay->time_ns, node_count = replay->node_count;
    size_t count = 0;
    for (; count < wanted; count++) {
        uint64_t word = stored_word_read(&words[count]), delay_us = (uint32_t)word;
        if (!word || word >> 32 >= node_count ||
            __builtin_add_overflow(time_ns, delay_us * NS_PER_US, &time_ns))
            break;
        batch[count] = (struct measured_event){time_ns, word >> 32};
    }
    replay->time_ns = time_ns;
    replay->left = count == wanted ? replay->left - count : 0;
    if (count)
        replay->take(batch, count, replay->context);
}

static void replay_chunk(struct replay *replay, struct cursor in)
{
    while (replay->left && cursor_left(&in) >= sizeof(stored_word)) {
        size_t count =
            MIN(MIN(replay->left, TRACE_BATCH_MAX), cursor_left(&in) / sizeof(stored_word));
        replay_batch(replay, (const void *)cursor_take_array(&in, count, sizeof(stored_word)),
                     count);
    }
}

// Reading the chunks of a long trace is faster than mapping them, and they then take no memory.
struct chunk_copier {
    int fd;
    void *bytes; // NULL until the file is opened
};

static void chunk_copier_clear(struct chunk_copier *copier)
{
    close_if_open(&copier->fd);
    g_free(copier->bytes);
}

static struct cursor copy_if_large(struct chunk_copier *copier, const struct reading *reading,
                                   struct cursor chunk)
{
    if (!reading->file.bytes || chunk.size < MIN_COPIED_CHUNK || chunk.size > MAX_COPIED_CHUNK)
        return chunk;
    if (!copier->bytes)
        *copier = (struct chunk_copier){
            open(reading->measurement.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK),
            g_malloc(MAX_COPIED_CHUNK)};
    ssize_t size = pread(copier->fd, copier->bytes, chunk.size, chunk.bytes - reading->file.bytes);
    return size == (ssize_t)chunk.size ? cursor_over(copier->bytes, chunk.size) : chunk;
}

void own_read_trace(const struct measurement *measurement, size_t index, trace_batch_fn *take,
                    void *context)
{
    const struct reading *reading = (const struct reading *)measurement;
    const struct measured_profile *profile = &measurement->profiles[index];
    const struct profile_chunks *parts = reading_chunks_of(reading, index);
    if (profile->trace_is_bounded) {
        reading_replay_bounded_trace(reading, index, take, context);
        return;
    }
    if (profile->kind == PROFILE_STREAM) {
        reading_replay_intervals(reading, index, take, context);
        return;
    }
    const GArray *chunks = parts->of_kind[CHUNK_TRACE];
    struct replay replay = {take, context, profile->node_count,
                            reading_date_of(reading, parts->facts->created_ns),
                            profile->trace_length - (parts->closing_node != 0)};
    AUTO(chunk_copier_clear) struct chunk_copier copier = {.fd = -1};
    for (size_t i = 0; replay.left && i < chunks->len; i++)
        replay_chunk(&replay,
                     copy_if_large(&copier, reading, g_array_index(chunks, struct cursor, i)));
    uint64_t last_ns = replay.time_ns, end_ns = MAX(last_ns, (uint64_t)measurement->process.end_ns);
    uint64_t interval_ns = profile->facts.interval_ns;
    if (interval_ns && interval_ns < end_ns - last_ns)
        end_ns = last_ns + interval_ns;
    if (parts->closing_node)
        take(&(struct measured_event){end_ns, parts->closing_node}, 1, context);
}
