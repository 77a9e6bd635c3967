// CPUTIME and REALTIME: a timer for each thread, whose samples weigh the time that really passed.
#pragma once

#include "hpcrun/state/source.h"

extern const struct source timer_source;
