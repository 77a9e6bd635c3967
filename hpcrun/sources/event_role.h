// The role of a counter's metric. PAPI and a processor's event tables say what an event counts only
// in its name.
#pragma once

#include "libcommon/recording/layout/facts.h"

#include <string.h>

static inline enum metric_role event_role(const char *event)
{
    bool is_clock = strstr(event, "-clock") || strstr(event, "-CLOCK");
    bool is_cycles = strstr(event, "cycles") || strstr(event, "CYCLES") || strstr(event, "TOT_CYC");
    bool is_stall = strstr(event, "stall") || strstr(event, "STALL") || strstr(event, "idle-");
    return is_clock || (is_cycles && !is_stall) ? METRIC_TICKS : METRIC_OTHER;
}
