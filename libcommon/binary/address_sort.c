#include "libcommon/binary/address_sort.h"

#include <stdint.h>
#include <string.h>

enum { DIGIT_BITS = 13, DIGIT_VALUES = 1 << DIGIT_BITS };

static uint64_t address_at(const char *records, size_t size, guint index)
{
    return *(const uint64_t *)(records + index * size);
}

static void sort_by_digit(char *to, const char *from, size_t size, guint count, unsigned shift)
{
    guint places[DIGIT_VALUES + 1] = {0};
    for (guint i = 0; i < count; i++)
        places[(address_at(from, size, i) >> shift) % DIGIT_VALUES + 1]++;
    for (guint digit = 0; digit < DIGIT_VALUES; digit++)
        places[digit + 1] += places[digit];
    for (guint i = 0; i < count; i++)
        memcpy(to + places[(address_at(from, size, i) >> shift) % DIGIT_VALUES]++ * size,
               from + i * size, size);
}

void address_sort(GArray *records)
{
    size_t size = g_array_get_element_size(records);
    uint64_t bits = 0;
    for (guint i = 0; i < records->len; i++)
        bits |= address_at(records->data, size, i);
    g_autofree char *spare = g_malloc_n(records->len, size);
    for (unsigned shift = 0; shift < 64 && bits >> shift; shift += 2 * DIGIT_BITS) {
        sort_by_digit(spare, records->data, size, records->len, shift);
        sort_by_digit(records->data, spare, size, records->len, MIN(shift + DIGIT_BITS, 63));
    }
}
