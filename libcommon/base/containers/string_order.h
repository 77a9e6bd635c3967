// Sorts arrays of strings by their bytes, so alike in every locale.
#pragma once

#include <string.h>

// For g_ptr_array_sort and qsort.
static inline int string_order(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
