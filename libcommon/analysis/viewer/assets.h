// The viewer's own files, read from the installation.
#pragma once

#include "libcommon/messages/error.h"

#include <glib.h>

#define ASSET_PAGE "index.html"

// Maps a path such as "core/dom.js" to the file's text. Free with g_hash_table_unref.
GHashTable *assets_load(struct error *err);

const char *asset_media_type(const char *path);
