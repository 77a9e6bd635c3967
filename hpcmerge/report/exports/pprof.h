// The profile in pprof's format: a gzipped protocol buffer.
#pragma once

#include "hpcmerge/report/common/report.h"

format_write_fn pprof_write;
