// Sorts the tables that have a record for each function of a binary, where g_array_sort would take
// as long as all else that is done with them.
#pragma once

#include <glib.h>

// By the uint64_t address that each record begins with. Those with one address keep their order.
void address_sort(GArray *records);
