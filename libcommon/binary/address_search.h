// Sorts and searches arrays whose records begin with a uint64_t address.
#pragma once

#include <stddef.h>
#include <stdint.h>

// For g_array_sort, which keeps records with one address in their order.
static inline int address_compare(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

// How many of the ascending records begin at or below `address`.
static inline size_t address_rank(const void *records, size_t count, size_t size, uint64_t address)
{
    const char *low = records;
    if (count == 0)
        return 0;
    // The steps do not depend on the address, so the processor has nothing to guess.
    for (; count > 1; count -= count / 2) {
        const char *middle = low + count / 2 * size;
        low = *(const uint64_t *)middle <= address ? middle : low;
    }
    return (low - (const char *)records) / size + (*(const uint64_t *)low <= address);
}

static inline void *address_floor(const void *records, size_t count, size_t size, uint64_t address)
{
    size_t rank = address_rank(records, count, size, address);
    return rank ? (char *)records + (rank - 1) * size : NULL;
}

#define ADDRESS_RANK(records, count, address)                                                      \
    address_rank(records, count, sizeof *(records), address)
// The last record that begins at or below `address`, or NULL.
#define ADDRESS_FLOOR(records, count, address)                                                     \
    ((__typeof__(&*(records)))address_floor(records, count, sizeof *(records), address))
