// A file that threads and ranks read and write at offsets of their own. The first failure sticks,
// so a writer checks once, at the end.
#pragma once

#include "libcommon/messages/error.h"

#include <stddef.h>
#include <stdint.h>

struct shared_file {
    char *path; // NULL unless it is open
    int fd;
    _Atomic int failure; // an errno
};

// Makes the file and sets its space aside. On NFS, ranks can share a page safely only if the file
// has its size before they open it, and they open it for writing alone.
bool shared_file_create(const char *path, uint64_t size, struct error *err);
// `access` is O_RDONLY, O_WRONLY or O_RDWR.
bool shared_file_open(struct shared_file *file, const char *path, int access, struct error *err);
// Accepts a zeroed struct: declare it with AUTO(shared_file_close).
void shared_file_close(struct shared_file *file);

// Both return false from the first failure on.
bool shared_file_write(struct shared_file *file, const void *bytes, size_t size, uint64_t at);
bool shared_file_read(struct shared_file *file, void *bytes, size_t size, uint64_t at);

bool shared_file_check(const struct shared_file *file, struct error *err);
// Closes and checks it: a network file system may report a full disk no earlier.
bool shared_file_finish(struct shared_file *file, struct error *err);
