// Diagnostics on stderr, one whole line each, after the tool's name. Any thread may call these.
// Control characters print as '?', so a name from a file cannot drive the terminal.
#pragma once

#include "libcommon/messages/error.h"

enum exit_status { EXIT_USAGE = 2, EXIT_REGRESSION = 3 }; // beside EXIT_SUCCESS and EXIT_FAILURE

PRINTF_LIKE(1) void message_note(const char *format, ...);
PRINTF_LIKE(1) void message_warn(const char *format, ...);
// These two return the status for `main` to exit with.
int message_fail(const struct error *err);
PRINTF_LIKE(1) int message_usage(const char *format, ...);

// While a progress bar is on the last line of the terminal, a message first erases it.
void message_set_bar_shown(bool shown);
