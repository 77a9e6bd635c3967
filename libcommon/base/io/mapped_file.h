// A whole file, mapped read-only. It holds no descriptor.
#pragma once

#include "libcommon/messages/error.h"

#include <stddef.h>
#include <stdint.h>

struct mapped_file {
    const uint8_t *bytes; // NULL for an empty file
    size_t size;
};

// Refuses anything but a regular file, so a FIFO or a device cannot hang the reader.
bool mapped_file_open(struct mapped_file *file, const char *path, struct error *err);
// Accepts a zeroed struct.
void mapped_file_close(struct mapped_file *file);
