// Whether a complete survey can make a database, and if not, why.
#pragma once

#include "hpcmerge/common/inputs.h"
#include "hpcmerge/common/warnings.h"
#include "hpcmerge/survey/survey.h"

// Warns of damaged files too.
bool survey_check(const struct settings *settings, const struct inputs *inputs,
                  const struct survey *survey, struct warnings *warnings, struct error *err);
