// perf's part of `hpcrun -L`.
#pragma once

#include "hpcrun/sources/common/check/descriptor.h"

// As a descriptor's `list`.
void perf_list(event_visitor *heading, event_visitor *visit, void *context);
