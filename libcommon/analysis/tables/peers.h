// The matrix of who sends to whom, point to point.
#pragma once

#include "libcommon/analysis/tables/table_views.h"

// A row for each pair of ranks that has messages.
table_fill_fn peers_fill;
// The same as a square of bounded size: {ranks, ranksPerCell, cells}, with a cell as
// [row, column, messages, bytes]. null without such messages.
table_heat_map_fn peers_heat_map;
