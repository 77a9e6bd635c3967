// What a line of Python calls, in the terms of its author: "numpy.linalg.solve -> dgesv_".
#pragma once

#include "libcommon/analysis/views/costs.h"

// For a hidden frame below Python code: sets the function that its author knows it by, and the
// native function that does most of its work.
void python_describe_call(const struct costs *costs, uint32_t frame, struct hidden_call *call);
