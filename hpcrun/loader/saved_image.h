// Turns a loaded image back into an ELF file, for code that has no other: the vDSO, and a library
// that was deleted. The vDSO comes out whole. A library keeps its code, unwind tables and exported
// names; its sections and debug information were never loaded.
// Signal-safe.
#pragma once

#include "hpcrun/loader/image.h"

bool image_is_vdso(const struct image *image);
uint64_t saved_image_size(const struct image *image);
bool saved_image_write(const struct image *image, int fd);
