// The traces as a timeline for Perfetto, in the JSON form of trace events: a process for each rank,
// a track for each thread, and a slice for as long as a frame stays on the stack.
#pragma once

#include "hpcmerge/report/common/report.h"

format_write_fn perfetto_write;
