// From what a user names to a database.
#pragma once

#include "libcommon/messages/error.h"

#include <glib.h>

// True for a folder that holds a file with the opening bytes of a database's.
bool database_is_at(const char *path);

// `operands` are one database, or any number of measurements, which hpcmerge is run on.
// Free with g_free.
char *database_locate(const GPtrArray *operands, struct error *err);
