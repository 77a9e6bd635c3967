// Structure files of whole binaries, kept by build id. An entry appears whole or not at all and is
// never changed, so any number of jobs may use a cache at once.
#pragma once

#include "libcommon/binary/binary.h"
#include "libcommon/formats/structure/structure.h"
#include "libcommon/primitives/audience.h"

#include <stdio.h>

// The path that the entry for `binary` has in `cache`, when its structure is filed under `path`.
// NULL for a binary without a build id. Free with g_free.
char *cache_entry(const char *cache, const struct binary *binary, const char *path);

// Writes the entry to `stream`, under `header`. False if it is missing or damaged.
bool cache_fetch(const char *entry, const struct structure_header *header, FILE *stream);
bool cache_store(const char *entry, const char *text, size_t size, struct audience audience,
                 struct error *err);
