// Reads .hpcstruct files, ours and HPCToolkit's. Of a file with several binaries, the first counts.
#pragma once

#include "libcommon/formats/structure/structure.h"
#include "libcommon/messages/error.h"

enum { STRUCTURE_MAX_DEPTH = 100000 }; // of XML elements

// Both return a finished structure.
struct structure *structure_read(const char *path, struct error *err);
struct structure *structure_parse(const void *bytes, size_t size, struct error *err);
// May leave out the scopes that hold none of `elf_addrs`, which ascend.
struct structure *structure_read_around(const char *path, const uint64_t *elf_addrs, size_t count,
                                        struct error *err);

// Reads no further than it must. Free `header->path` with g_free.
bool structure_read_header(const char *path, struct structure_header *header, struct error *err);
