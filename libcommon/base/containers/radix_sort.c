#include "libcommon/base/containers/radix_sort.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// Wide digits take fewer passes, but each pass has more counters to clear and to sum.
enum { NARROW_DIGIT = 8, WIDE_DIGIT = 14, MIN_COUNT_FOR_WIDE = 4096 };

static uint64_t key_at(const char *records, size_t size, size_t index)
{
    return *(const uint64_t *)(records + index * size);
}

static void sort_by_digit(char *to, const char *from, size_t count, size_t size, unsigned shift,
                          unsigned bits)
{
    size_t mask = ((size_t)1 << bits) - 1, places[mask + 2];
    memset(places, 0, sizeof places);
    for (size_t i = 0; i < count; i++)
        places[(key_at(from, size, i) >> shift & mask) + 1]++;
    for (size_t digit = 1; digit <= mask; digit++)
        places[digit] += places[digit - 1];
    for (size_t i = 0; i < count; i++) {
        uint64_t key = key_at(from, size, i);
        char *place = to + places[key >> shift & mask]++ * size;
        *(uint64_t *)place = key;
        for (size_t at = sizeof key; at < size; at += sizeof key) // A call would cost more.
            memcpy(place + at, from + i * size + at, sizeof key);
    }
}

void radix_sort(void *records, size_t count, size_t size, unsigned lowest_bit)
{
    uint64_t varying = 0;
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying |= key_at(records, size, i) ^ key_at(records, size, 0);
        is_sorted &= key_at(records, size, i - 1) <= key_at(records, size, i);
    }
    if (is_sorted)
        return;
    unsigned bits = count < MIN_COUNT_FOR_WIDE ? NARROW_DIGIT : WIDE_DIGIT;
    g_autofree char *spare = g_malloc_n(count, size);
    char *from = records;
    for (unsigned shift = lowest_bit; shift < 64 && varying >> shift; shift += bits) {
        char *to = from == spare ? records : spare;
        sort_by_digit(to, from, count, size, shift, bits);
        from = to;
    }
    if (from == spare)
        memcpy(records, spare, count * size);
}
