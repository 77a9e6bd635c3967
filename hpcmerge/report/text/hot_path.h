// The summary's hot path, in a few rows.
#pragma once

#include "hpcmerge/report/text/entry.h"

// Adds at most `rows` rows: a new one starts where the path loses much of its cost.
void hot_path_add(const struct layout *layout, struct table *table, size_t rows);
