// --view locks: the waiting for each lock, with its holder and its waiter.
#pragma once

#include "libcommon/analysis/tables/table_views.h"

table_fill_fn lock_table_fill;
bool lock_table_has_data(const struct database *db);
