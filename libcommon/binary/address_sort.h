// Sorts the tables that have a record for each function of a binary.
#pragma once

#include "libcommon/base/containers/radix_sort.h"

#include <glib.h>

// By the uint64_t address that each record begins with. Those with one address keep their order.
static inline void address_sort(GArray *records)
{
    radix_sort(records->data, records->len, g_array_get_element_size(records), 0);
}
