// The metrics that come from comparing the traces: whose work the others waited for, and how long
// each call of MPI waited for a late rank. See libcommon/analysis/views/blame.h.
#pragma once

#include "hpcmerge/values/plan.h"

// On rank 0, before the metrics are numbered: adds those that the run can have. They come last.
void blame_add_metrics(struct survey *survey, struct plan *plan);

// Collective, once meta.db, run.json and trace.db are written: gives each profile its values.
bool blame_write(struct plan *plan, struct error *err);
