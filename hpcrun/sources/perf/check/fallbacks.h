// Tells the user where a run measures less than was asked for. One rank speaks for all.
#pragma once

#include "hpcrun/settings/event_list.h"
#include "libcommon/messages/error.h"

// Until this is called, as under `hpcrun -L` and `-q`, nothing is printed.
void fallbacks_start_telling(void);

PRINTF_LIKE(1) void fallback_tell(const char *format, ...);

// Tells how an event that was tried differs from what was asked for.
void fallback_tell_changes(const struct event *asked, const struct event *got);
