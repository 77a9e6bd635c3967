// The viewer and a snapshot of the database as one HTML file, which needs no server or network.
#pragma once

#include "hpcmerge/report/common/report.h"

format_write_fn html_write;
