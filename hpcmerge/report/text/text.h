// Every view as text for a terminal or a pipe.
#pragma once

#include "hpcmerge/report/common/report.h"

format_write_fn text_write;
