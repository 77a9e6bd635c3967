// What every tool's option parsing shares. Nothing here needs GLib, so hpcrun starts without it.
#pragma once

#include "libcommon/messages/error.h"

enum { MAX_JOBS = 4096 };

// These print and return the status to exit with.
int options_print_version(void);
int options_print_help(const char *help);
// For getopt_long's '?' and ':', with `opterr` 0 and an option string that starts with ':'.
int options_reject(int code, char **argv);

// `text` as a whole number from `min` to `max`; the error names the option.
bool options_parse_integer(const char *option, const char *text, long min, long max, long *value,
                           struct error *err);
