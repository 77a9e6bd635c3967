// The two ways in which memory becomes the file. The file is a series of segments, each contiguous
// in memory; no chunk spans two. Calls that add to the file come one at a time.
#pragma once

#include "libcommon/recording/storage/storage.h"

struct segment {
    uint8_t *bytes;
    uint64_t offset, size;
};

struct storage_backend {
    // Maps the first segment of the new, empty file. `fd` is closed after `start`.
    int (*open)(int fd, char *path, struct segment *first);
    // Once the header is in place. May be NULL.
    int (*start)(storage_failure_fn *on_failure);
    // Maps the segment after `last`.
    int (*extend)(const struct segment *last, struct segment *next);
    // Makes the file's bytes from `from` to `to`, whole pages of `segment`, safe to store into.
    // May be NULL.
    int (*reserve)(const struct segment *segment, uint64_t from, uint64_t to);
    // Lengthens the file ahead of `reserve`, without taking up space. May be NULL.
    int (*lengthen)(const struct segment *segment, uint64_t size);
    // Before the header's size takes the chunk in. May be NULL.
    int (*adopt)(struct stored_chunk *chunk, uint64_t offset);
    void (*release)(struct stored_chunk *chunk); // may be NULL
    void (*save)(void);                          // may be NULL
    void (*suspend)(void);                       // may be NULL, with the next
    int (*resume)(void);
    void (*abandon)(const struct segment *segment); // may be NULL
};

// What storage_save_every was told, or 0.
extern _Atomic int storage_pause_max_ms;

extern const struct storage_backend mapped_backend, write_behind_backend;
