// The timeline's "while some wait": the functions that the waiting within a time is charged to.
#pragma once

#include "libcommon/analysis/viewer/run_model.h"

// A Blame, of the `selected` profiles' work. The times are since 1970.
json_t *blamed_describe(const struct run_model *model, const bool *selected, uint64_t from_ns,
                        uint64_t to_ns);
