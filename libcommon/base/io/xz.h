// Unpacks xz streams.
#pragma once

#include "libcommon/messages/error.h"

#include <glib.h>
#include <stdint.h>

// Free the result with g_string_free. NULL if the stream is damaged or holds more than 256 MB, and
// in a build without liblzma.
GString *xz_unpack(const uint8_t *bytes, size_t size, struct error *err);
