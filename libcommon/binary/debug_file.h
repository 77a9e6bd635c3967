// Finds the files that a binary's debug information was moved to. A file of another build is never
// returned. Each function gives NULL if there is none; close the result with binary_close.
//
// The roots of the search are the folders in HPCLITE_DEBUG_PATH, separated by colons, and then
// /usr/lib/debug. What is not there is asked of debuginfod, if the user has named a server.
#pragma once

#include "libcommon/base/io/permissions.h"
#include "libcommon/binary/binary.h"

#include <glib.h>

#define DEBUG_PATH_VARIABLE "HPCLITE_DEBUG_PATH"

// By build id below each root, then by .gnu_debuglink: beside the binary, in .debug there, and
// below each root.
struct binary *debug_file_open(const struct binary *binary);

// The file that dwz made of what `holder` shares with other binaries, and the name that `holder`
// knows it by.
const char *debug_file_shared_name(const struct binary *holder);
struct binary *debug_file_open_shared(const struct binary *holder);

enum debug_gap { DEBUG_LACKS_NOTHING, DEBUG_LACKS_SOME, DEBUG_LACKS_ALL, DEBUG_GAP_COUNT };

// How much of the debug information cannot be found now. The paths that were tried are added to
// `tried`, unless that is NULL, for the caller to free with g_free.
enum debug_gap debug_file_gap(const struct binary *binary, GPtrArray *tried);

// The path of a copy from debuginfod of the file at the absolute path `source`, or NULL. A server
// that does not know the build is not told the path.
const char *debug_file_fetch_source(const char *binary_path, const struct module_identity *identity,
                                    const char *source);

// Keeps those who may read the binary and its debug files.
void debug_file_narrow(const struct binary *binary, struct audience *audience);

// The symbols that are packed into .gnu_debugdata (MiniDebugInfo). The result points into
// `*image`, which the caller frees after it with g_free.
struct binary *debug_file_unpack_symbols(const struct binary *binary, void **image);
