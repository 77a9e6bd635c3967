// The debug sections of one file, ready for libdw.
//
// Left to itself, libdw would unpack every compressed section, once for each thread. Here only the
// sections that matter are unpacked, side by side, into an ELF image that all threads share.
#pragma once

#include "hpcstruct-lite/dwarf/line_table.h"

#include <libelf.h>

struct dwarf_image {
    Elf *elf;
    struct line_sections lines;
    uint8_t *unpacked;
    int fd; // or -1
};

// `file` must outlive the image.
bool dwarf_image_open(struct dwarf_image *image, const struct binary *file, struct error *err);
// Accepts a zeroed struct.
void dwarf_image_close(struct dwarf_image *image);
