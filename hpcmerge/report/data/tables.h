// The fields and records of each view.
#pragma once

#include "hpcmerge/report/data/records.h"

view_records_fn tree_records, comparison_records, source_records, plain_table_records,
    summary_records;
