// Stands in for the section headers that a file lacks, as one saved from memory does.
#pragma once

#include "libcommon/binary/binary.h"

#include <glib.h>

// Appends a struct section for a segment, whose bytes must lie within `image`. An executable one is
// named ".text".
void segments_add_section(GArray *sections, const uint8_t *image, const Elf64_Phdr *segment);
// Once `binary` has all segments as loaded, appends the ".eh_frame" and ".dynsym" that they lead
// to.
void segments_add_tables(GArray *sections, const struct binary *binary);
