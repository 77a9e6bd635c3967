// A flame graph as one SVG file, with its root at the top. It needs no script to be seen; in a
// browser, that of share/flame adds zoom and search.
#pragma once

#include "hpcmerge/report/common/report.h"

// In a comparison a frame is as wide as its costs in both runs together, so that what is gone
// shows as well as what is new, and its colour tells the change.
format_write_fn flame_write;
