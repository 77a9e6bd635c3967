// The paths that a stage works on: its arguments, or else the lines of stdin.
#pragma once

#include "libcommon/messages/error.h"

#include <glib.h>

// True when there are no arguments and stdin is a terminal: the tool prints its usage.
bool operands_are_missing(int count);

// Existing paths in their order, each file once however it was spelled, without trailing slashes.
// An argument that does not exist is an error; such a line of stdin is skipped with a warning.
// Never empty. Free with g_ptr_array_unref.
GPtrArray *operands_collect(int count, char **arguments, struct error *err);
