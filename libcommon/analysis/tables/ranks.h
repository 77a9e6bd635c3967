// Each rank and thread, with its work and waiting, and who created it.
#pragma once

#include "libcommon/analysis/tables/table_views.h"

table_fill_fn ranks_fill;
bool ranks_has_data(const struct database *db);
