// Sorts uint32_t indices by their entries in an array of doubles, the heaviest first.
#pragma once

#include <stdint.h>

static inline int weight_order(const void *left, const void *right, void *weights)
{
    double a = ((const double *)weights)[*(const uint32_t *)left];
    double b = ((const double *)weights)[*(const uint32_t *)right];
    return (a < b) - (a > b);
}
