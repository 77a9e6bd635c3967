// Writes .hpcstruct files that HPCToolkit's hpcprof accepts. Errors are left in the stream.
#pragma once

#include "libcommon/structure/structure.h"

#include <stdio.h>

// The structure need not be finished. Ranges are written in the order that they have.
void structure_write(const struct structure *structure, FILE *stream);

// Copies a file that structure_write made, under another subject. False, with nothing written, if
// `text` is not the whole of such a file.
bool structure_write_copy(const struct structure_subject *subject, const char *text, size_t size,
                          FILE *stream);
