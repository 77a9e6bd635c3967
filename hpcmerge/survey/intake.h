// Reads this rank's share of the measurements, on several threads.
#pragma once

#include "hpcmerge/common/inputs.h"
#include "hpcmerge/common/settings.h"
#include "hpcmerge/survey/spool.h"
#include "hpcmerge/survey/survey.h"

// A file that cannot be read is noted as damage. Only a lack of room is an error.
bool intake_run(const struct settings *settings, const struct inputs *inputs, struct survey *survey,
                struct spool *spool, struct error *err);
