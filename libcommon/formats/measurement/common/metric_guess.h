// The unit and role of a metric whose file does not state them: HPCToolkit's, our version 1, or a
// database whose run.json is older or missing. Nothing else reads meaning into a metric's name.
#pragma once

#include "libcommon/recording/layout/facts.h"

// Does nothing unless the role is METRIC_UNSTATED.
void metric_guess(const char *name, struct metric_facts *facts);
