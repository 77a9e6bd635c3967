// The measurement file of this process, as memory that is handed out in chunks. Whatever is stored
// there reaches the file, which can be read at every instant. The program sees no descriptor.
// Signal-safe; any thread may call these. Errors are errno values.
#pragma once

#include "libcommon/recording/layout/measurement_format.h"

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

enum { CHUNK_SIZE_MAX = 256 * 1024 };

enum storage_mode {
    STORAGE_BY_FILE_SYSTEM,
    STORAGE_MAPPED,       // a shared mapping: nothing is ever unsaved
    STORAGE_WRITE_BEHIND, // private memory, whose changes a thread writes every few seconds
};

// Called when the file takes no more. `in_background` is true on the write-behind thread, which has
// no descriptors or thread-local storage.
typedef void storage_failure_fn(int error, bool in_background);

// Creates the file, which must not exist, with `header` completed. `path` is absolute, stays valid,
// and is rewritten if the file is moved.
int storage_open(char path[static PATH_MAX], enum storage_mode mode,
                 const struct stored_header *header, storage_failure_fn *on_failure);

// The live header. Without a file it is one that goes nowhere.
struct stored_header *storage_header(void);

// The zeroed inside of a new chunk, which never moves. NULL if there is no room.
void *storage_add(enum chunk_kind kind, uint32_t profile, size_t size);

// The same for a chunk that starts as `record` and then the NULL-terminated `strings`, each with
// its NUL. Readers never see it without them.
void *storage_add_record(enum chunk_kind kind, uint32_t profile, const void *record, size_t size,
                         const char *const *strings);

// A trace chunk of this size starts on a page, and so can give all of its memory back.
enum { RELEASABLE_CHUNK_SIZE = 64 * 1024 - sizeof(struct stored_chunk) };
// Says that such a chunk is full and will not be touched again.
void storage_release(void *inside);

// Before the process gives up its access to the file's path: leaves room to grow without it.
void storage_make_room_ahead(void);

// Returns once everything so far is in the file.
void storage_save(void);
// The same, and from now on changes wait for at most that long.
void storage_save_every(int pause_ms);

// End the write-behind thread, if there is one, and start another. For a process whose only other
// thread is the caller.
void storage_suspend(void);
void storage_resume(void);

// In a forked child: leaves the file to the parent. Its chunks stay writable, to no effect.
void storage_abandon(void);
