// Where every thread is now, or was when the run ended, grouped by call path.
#pragma once

#include "libcommon/analysis/tables/table_views.h"

table_fill_fn stacks_fill;
bool stacks_has_data(const struct database *db);
