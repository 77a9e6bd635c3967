// Writes .hpcstruct files that HPCToolkit's hpcprof accepts, some functions at a time, so that the
// structure of a large binary is never in memory whole. Errors are left in the stream.
#pragma once

#include "libcommon/formats/structure/structure.h"

#include <stdio.h>

struct structure_writer *structure_writer_begin(const struct structure_header *header,
                                                FILE *stream);
// `scopes` and `ranges` are like those of a structure, but the ranges need not be in order. Equal
// strings must be the same pointer, and live until the end.
void structure_writer_add(struct structure_writer *writer, const GArray *scopes,
                          const GArray *ranges);
// Notes that the structure would be better if the file at `path` were there, or were another.
void structure_writer_await(struct structure_writer *writer, const char *path);
void structure_writer_checksum(struct structure_writer *out, const char *path, const char *md5);
// Completes the file and frees the writer.
void structure_writer_end(struct structure_writer *writer);

// Copies a file that a writer made, under another header. False, with nothing written, if `text`
// is not the whole of such a file.
bool structure_write_copy(const struct structure_header *header, const char *text, size_t size,
                          FILE *stream);
