#include "hpcmerge/order.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

struct ordering {
    const char *items;
    size_t item_size;
    GCompareDataFunc compare;
    const void *context;
};

static int compare_indexed(const void *a, const void *b, void *context)
{
    const struct ordering *by = context;
    return by->compare(by->items + *(const uint32_t *)a * by->item_size,
                       by->items + *(const uint32_t *)b * by->item_size, (void *)by->context);
}

uint32_t *order_of(const GArray *items, GCompareDataFunc compare, const void *context)
{
    uint32_t *order = g_new(uint32_t, items->len);
    for (uint32_t i = 0; i < items->len; i++)
        order[i] = i;
    struct ordering by = {items->data, g_array_get_element_size((GArray *)items), compare, context};
    g_qsort_with_data(order, (int)items->len, sizeof *order, compare_indexed, &by);
    return order;
}

void order_pairs(uint64_t *pairs, size_t count)
{
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= pairs[i] ^ pairs[0];
    g_autofree uint64_t *sorted = g_new(uint64_t, count);
    for (int shift = 32; shift < 64 && varying >> shift; shift += DIGIT_BITS) {
        size_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            next[(pairs[i] >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++)
            sorted[next[(pairs[i] >> shift) % DIGITS]++] = pairs[i];
        memcpy(pairs, sorted, count * sizeof *pairs);
    }
}
