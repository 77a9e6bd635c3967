// The parts of a query that choose ranks, threads and a time window. NULL chooses everything.
#pragma once

#include "libcommon/analysis/views/query.h"

bool selection_parse_profiles(struct query *query, const char *ranks, const char *threads,
                              struct error *err);
bool selection_parse_window(struct query *query, const char *text, struct error *err);
