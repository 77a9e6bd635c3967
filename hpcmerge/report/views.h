// The values of --view: those with printers of their own, and then the plain tables.
#pragma once

#include "hpcmerge/report/common/report.h"

size_t views_count(void);
// The first is the default.
struct report_view views_at(size_t index);
