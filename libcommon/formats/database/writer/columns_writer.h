// Writes metrics/default.yaml, which tells hpcviewer and Hatchet what columns to show.
#pragma once

#include "libcommon/formats/database/writer/metrics.h"
#include "libcommon/messages/error.h"

bool columns_write(const struct metric_list *metrics, const char *database, struct error *err);
