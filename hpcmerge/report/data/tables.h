// The fields and records of each view.
#pragma once

#include "hpcmerge/report/data/records.h"

bool tree_records(struct records *records, struct error *err);
bool comparison_records(struct records *records, struct error *err);
bool source_records(struct records *records, struct error *err);
bool thread_records(struct records *records, struct error *err);
bool summary_records(struct records *records, struct error *err);
