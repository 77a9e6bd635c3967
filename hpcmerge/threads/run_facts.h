// Gathers what goes into run.json.
#pragma once

#include "hpcmerge/threads/roster.h"

// Its strings are those of `survey` and `warnings`.
struct run *run_facts_of(const struct survey *survey, const struct roster *roster,
                         const struct numbering *numbering, const GPtrArray *warnings);
