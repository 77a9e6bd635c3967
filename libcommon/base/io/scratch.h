// Files and folders that must not outlive the tool: they are removed at exit, and on SIGINT,
// SIGTERM, SIGHUP and SIGPIPE before the signal takes its usual effect. Any thread may call these.
#pragma once

#include "libcommon/messages/error.h"
#include "libcommon/primitives/audience.h"

// Makes a uniquely named, empty file or folder for `audience`, as far as the umask allows.
// `prefix` is the start of its path. Pass the result to exactly one of the two functions below.
// Making a folder removes those with its prefix that a killed process left: at once if that ran on
// this host, and otherwise after a week.
char *scratch_create(const char *prefix, bool folder, struct audience audience, struct error *err);
// Removes it with all that it holds. Accepts NULL.
void scratch_remove(char *path);
// Renames it to `final_path` in one step, in place of whatever is there. On failure it is removed.
bool scratch_publish(char *path, const char *final_path, struct error *err);
