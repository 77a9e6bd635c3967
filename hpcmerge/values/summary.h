// The summary profile: statistics over threads. Each is taken over a finished column of cct.db, in
// the order of the profiles, so no rounding depends on how the work was shared.
#pragma once

#include "libcommon/formats/database/writer/cct_writer.h"
#include "libcommon/formats/database/writer/metrics.h"
#include "libcommon/formats/database/writer/rows.h"

void summary_add_block(struct rows *summary, const struct metric_list *metrics,
                       const struct cct_block *block);

// Collective. Each rank has the rows of later contexts than the rank before; rank 0 gets them all.
void summary_gather(struct rows *summary);
