// Sorts in linear time, for tables where qsort would take as long as all else that is done with
// them.
#pragma once

#include <stddef.h>

// By the uint64_t that each record begins with, of which the bits below `lowest_bit` do not count.
// Records with equal keys keep their order. Their size is a multiple of 8.
void radix_sort(void *records, size_t count, size_t size, unsigned lowest_bit);
