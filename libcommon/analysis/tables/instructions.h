// The hot loops' instructions between their source lines, each with its share.
#pragma once

#include "libcommon/analysis/tables/table_views.h"

table_fill_fn instructions_fill;
