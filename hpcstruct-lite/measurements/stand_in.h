// Tests a binary that stands in for one whose identity was not recorded.
#pragma once

#include "hpcstruct-lite/measurements/samples.h"
#include "libcommon/binary/binary.h"

// Whether it has calls where the measured call paths say that calls were made. Another build
// hardly ever does.
bool stand_in_fits(const struct binary *binary, const struct sampled_module *sampled);
