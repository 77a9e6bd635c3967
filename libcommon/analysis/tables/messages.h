// The messages view: MPI's calls by line, or its messages by pair of ranks.
#pragma once

#include "libcommon/analysis/tables/table_views.h"

table_fill_fn messages_fill;
