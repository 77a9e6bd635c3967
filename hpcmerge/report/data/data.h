// Every view as csv and json, in the forms that share/doc/exports.md promises to keep.
#pragma once

#include "hpcmerge/report/common/report.h"

format_write_fn csv_write, json_write;
