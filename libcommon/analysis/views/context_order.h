// Sorting and searching arrays whose elements are a context's number, or start with one.
#pragma once

#include <glib.h>
#include <stdint.h>

static inline int context_order(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

// The position of the first element at or after `context`.
static inline unsigned context_lower_bound(const GArray *sorted, uint32_t context)
{
    unsigned low = 0, high = sorted->len;
    size_t size = g_array_get_element_size((GArray *)sorted);
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if (context_order(sorted->data + middle * size, &context) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
