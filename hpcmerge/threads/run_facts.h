// Gathers what goes into run.json.
#pragma once

#include "hpcmerge/threads/roster.h"
#include "libcommon/database/run.h"

// All but the warnings. Its strings are the survey's.
struct run *run_facts_of(const struct survey *survey, const struct roster *roster,
                         const struct numbering *numbering);
