// Signal-safe.
#include "libcommon/recording/bounded_trace.h"

#include "libcommon/recording/profile.h"
#include "libcommon/recording/storage/storage.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

// Each chunk is twice the one before, so that a short thread takes little room.
static uint32_t words_in(uint32_t chunk)
{
    return BOUNDED_TRACE_FIRST_WORDS << chunk;
}

static stored_word *chunk_of(struct profile *profile, uint32_t chunk)
{
    stored_word **words = &profile->bounded.chunks[chunk];
    if (!*words)
        *words =
            storage_add(CHUNK_BOUNDED_TRACE, profile->number, words_in(chunk) * sizeof **words);
    return *words;
}

static void store(stored_word *word, uint64_t value)
{
    stored_publish(word, value, value >> 32);
}

// Into a word that is empty, or holds an instant that is no longer kept.
static void put(struct profile *profile, uint64_t value, uint64_t stride)
{
    struct bounded_trace *trace = &profile->bounded;
    for (; trace->chunk < BOUNDED_TRACE_CHUNKS; trace->chunk++, trace->word = 0) {
        stored_word *words = chunk_of(profile, trace->chunk);
        while (words && trace->word < words_in(trace->chunk)) {
            stored_word *word = &words[trace->word++];
            if (!*word || bounded_word_instant(*word) & (stride - 1)) {
                store(word, value);
                return;
            }
        }
    }
}

void bounded_trace_note(struct profile *profile, uint32_t node, uint64_t first, uint64_t last,
                        bool is_late)
{
    struct bounded_trace *trace = &profile->bounded;
    stored_word *latest = chunk_of(profile, 0);
    if (!latest || node == CCT_TOP || node >> BOUNDED_NODE_BITS)
        return;
    store(latest, bounded_word(last, is_late, node));
    if (!trace->first_instant) {
        trace->first_instant = first;
        trace->word = 1;
    }
    int64_t *halvings = &profile->stored->numbers.trace_halvings;
    while ((last - trace->first_instant) >> *halvings >= BOUNDED_TRACE_WORDS - 2) {
        ++*halvings;
        trace->chunk = 0;
        trace->word = 1;
    }
    uint64_t stride = UINT64_C(1) << *halvings;
    first = (MAX(first, trace->last_instant + 1) + stride - 1) & ~(stride - 1);
    for (uint64_t instant = first; instant <= last; instant += stride)
        put(profile, bounded_word(instant, is_late, node), stride);
    trace->last_instant = last;
}
