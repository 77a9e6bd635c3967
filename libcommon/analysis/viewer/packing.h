// Turns answers into the bytes that travel to the page. Free the results with g_bytes_unref.
#pragma once

#include <glib.h>
#include <jansson.h>

// Takes the reference to `value`, which may be any kind of value.
GBytes *pack_json(json_t *value);

enum pack_effort { PACK_FAST = 1, PACK_SMALL = 6 }; // zlib's levels

// A zlib stream: what HTTP and browsers call "deflate".
GBytes *pack_deflate(GBytes *bytes, enum pack_effort effort);
