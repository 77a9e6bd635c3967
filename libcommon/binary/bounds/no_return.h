// Calls that never come back, after which a compiler puts unrelated code.
#pragma once

#include "libcommon/binary/bounds/bounds.h"
#include "libcommon/binary/code/code.h"

// Whether a call or jump goes to a library function that is known by name not to return.
bool no_return_by_name(const struct bounds *bounds, const struct instruction *transfer);

// The same, or to a function whose code has no way back. `known_returns` remembers the answers: it
// has a byte for each function, zero at first, and threads may share it.
bool no_return_by_code(const struct bounds *bounds, const struct instruction *call,
                       _Atomic uint8_t *known_returns);
