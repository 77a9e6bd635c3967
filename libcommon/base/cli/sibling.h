// Runs another stage of the pipeline on the user's behalf.
#pragma once

#include "libcommon/messages/error.h"

#include <glib.h>

// Runs `tool` with the NULL-terminated `options` and waits for it. `paths` go to its stdin, so
// there may be any number; its diagnostics go to our stderr. Returns what it printed, without
// the last newline. Free with g_free.
char *sibling_run(const char *tool, const char *const *options, const GPtrArray *paths,
                  struct error *err);
