// Sorting. Everything in a database is put in an order that follows from its contents alone, which
// is why its bytes do not depend on how threads and ranks shared the work.
#pragma once

#include <glib.h>
#include <stdint.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// The first of several comparisons that is not 0.
#define BY_FIELDS(...)                                                                             \
    first_difference((const int[]){__VA_ARGS__}, G_N_ELEMENTS(((int[]){__VA_ARGS__})))

static inline int first_difference(const int *comparisons, size_t count)
{
    while (--count && !*comparisons)
        comparisons++;
    return *comparisons;
}

// The indices of an array's items, in the order of `compare`, which is given pointers to two items
// and `context`. Equal items keep their order. Free with g_free.
uint32_t *order_of(const GArray *items, GCompareDataFunc compare, const void *context);

static inline uint64_t pair_of(uint32_t key, uint32_t index)
{
    return (uint64_t)key << 32 | index;
}

static inline uint32_t pair_key(uint64_t pair)
{
    return (uint32_t)(pair >> 32);
}

static inline uint32_t pair_index(uint64_t pair)
{
    return (uint32_t)pair;
}

// Sorts by key, in linear time. Equal keys keep their order.
void order_pairs(uint64_t *pairs, size_t count);

#define REVERSE(items, count)                                                                      \
    for (size_t low = 0, high = (count); low + 1 < high; low++, high--) {                          \
        __typeof__(*(items)) swapped = (items)[low];                                               \
        (items)[low] = (items)[high - 1];                                                          \
        (items)[high - 1] = swapped;                                                               \
    }
