// Linux perf events, BLOCKTIME, and the samples of DATACENTRIC.
#pragma once

#include "hpcrun/state/source.h"

extern const struct source perf_source;
