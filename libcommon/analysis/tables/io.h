// --view io: the calls, bytes and time of each file.
#pragma once

#include "libcommon/analysis/tables/table_views.h"

table_fill_fn io_fill;
bool io_has_data(const struct database *db);
