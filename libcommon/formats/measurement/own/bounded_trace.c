// A profile's bounded trace, whose words lie in no order, as events in the order of time.
#include "libcommon/formats/measurement/own/reading.h"

static const uint64_t INSTANT_MASK = (UINT64_C(1) << BOUNDED_INSTANT_BITS) - 1;

struct decoder {
    const struct process_facts *process;
    uint64_t base;   // an instant before the first, since words hold only the low bits of theirs
    uint64_t stride; // between the instants that are kept
    uint64_t first;  // the instant of `words[0]`
    uint64_t latest; // the word of the last sample
    size_t count;
    uint64_t words[BOUNDED_INSTANTS_MAX];
    struct measured_event events[BOUNDED_EVENTS_MAX];
};

static uint64_t instant_of(const struct decoder *decoder, uint64_t word)
{
    return decoder->base + ((bounded_word_instant(word) - decoder->base) & INSTANT_MASK);
}

static uint64_t date_of(const struct decoder *decoder, uint64_t instant)
{
    return decoder->process->grid_origin_ns + instant * decoder->process->grid_step_ns;
}

// Fills `words` backwards from the last sample.
static void sort_words(struct decoder *decoder, const GArray *chunks, size_t node_count)
{
    uint64_t last = instant_of(decoder, decoder->latest), stride = decoder->stride;
    int halvings = __builtin_ctzll(stride);
    decoder->count = MIN(((last - decoder->base) >> halvings) + 2, BOUNDED_INSTANTS_MAX);
    decoder->first = (last & ~(stride - 1)) - (decoder->count - 1) * stride;
    memset(decoder->words, 0, decoder->count * sizeof *decoder->words);
    for (unsigned i = 0; i < chunks->len; i++) {
        struct cursor in = g_array_index(chunks, struct cursor, i);
        for (size_t at = 0; at < in.size / sizeof(stored_word); at++) {
            uint64_t word = stored_word_read(in.bytes + at * sizeof(stored_word));
            uint64_t distance = instant_of(decoder, word) - decoder->first;
            if (word && !(distance & (stride - 1)) && distance >> halvings < decoder->count &&
                bounded_word_node(word) < node_count)
                decoder->words[distance >> halvings] = word;
        }
    }
}

static struct measured_event event_of(const struct decoder *decoder, uint64_t word)
{
    uint64_t delay_ns = bounded_word_is_late(word) ? decoder->process->grid_tick_ns : 0;
    return (struct measured_event){date_of(decoder, instant_of(decoder, word)) + delay_ns,
                                   bounded_word_node(word)};
}

// An instant without a sample is idle. The last sample counts even if its instant is not kept.
static size_t list_events(struct decoder *decoder)
{
    struct measured_event *events = decoder->events;
    size_t count = 0;
    for (size_t i = 0; i < decoder->count; i++) {
        if (decoder->words[i])
            events[count++] = event_of(decoder, decoder->words[i]);
        else if (count && events[count - 1].node)
            events[count++] =
                (struct measured_event){date_of(decoder, decoder->first + i * decoder->stride), 0};
    }
    uint64_t last = instant_of(decoder, decoder->latest);
    if (last & (decoder->stride - 1))
        events[count++] = event_of(decoder, decoder->latest);
    events[count++] = (struct measured_event){date_of(decoder, last + 1), 0};
    return count;
}

static bool is_sound(const struct process_facts *process, const struct thread_facts *facts)
{
    return process->grid_origin_ns >= 0 && process->grid_tick_ns >= 0 &&
           process->grid_step_ns >= MAX(process->grid_tick_ns, 1) && trace_step_ns(process, facts);
}

void reading_replay_bounded_trace(const struct reading *reading, size_t index, trace_batch_fn *take,
                                  void *context)
{
    const struct profile_chunks *parts = reading_chunks_of(reading, index);
    const GArray *chunks = parts->of_kind[CHUNK_BOUNDED_TRACE];
    const struct measured_profile *profile = &reading->measurement.profiles[index];
    const struct process_facts *process = &reading->measurement.process;
    struct cursor first = g_array_index(chunks, struct cursor, 0);
    if (first.size < sizeof(stored_word) || !is_sound(process, &profile->facts))
        return;
    g_autofree struct decoder *decoder = g_new(struct decoder, 1);
    decoder->process = process;
    decoder->stride = UINT64_C(1) << profile->facts.trace_halvings;
    decoder->latest = stored_word_read(first.bytes);
    uint64_t created_ns = reading_date_of(reading, parts->facts->created_ns);
    decoder->base =
        CLAMP((created_ns - process->grid_origin_ns) / process->grid_step_ns, 1, INT64_MAX) - 1;
    if (bounded_word_node(decoder->latest) >= profile->node_count) // It is newer than the snapshot.
        decoder->latest -= bounded_word_node(decoder->latest);
    uint64_t end_ns;
    if (!decoder->latest ||
        __builtin_mul_overflow(instant_of(decoder, decoder->latest) + 1, process->grid_step_ns,
                               &end_ns) ||
        end_ns > INT64_MAX)
        return;
    sort_words(decoder, chunks, profile->node_count);
    for (size_t at = 0, count = list_events(decoder); at < count; at += TRACE_BATCH_MAX)
        take(decoder->events + at, MIN(count - at, TRACE_BATCH_MAX), context);
}
