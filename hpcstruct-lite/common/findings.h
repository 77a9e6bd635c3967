// What the threads that analyse one binary share. Any of them may call these.
#pragma once

#include "libcommon/base/io/cleanup.h"
#include "libcommon/base/io/permissions.h"
#include "libcommon/formats/structure/source_identity.h"
#include "libcommon/messages/error.h"

#include <glib.h>

struct findings {
    GStringChunk *strings;
    const char *no_file;          // stands for the source of code that has none
    char *trouble;                // why some debug information could not be read, or NULL
    GHashTable *awaited;          // a set of paths at which a better file could end that trouble
    GHashTable *checksums;        // of source files, by their interned paths
    struct source_identity times; // for those that have none
    struct audience audience;     // of the files that the analysis found for itself
    struct outlines *outlines;
    GMutex lock;
};

// For the binary at `path`.
struct findings *findings_new(const char *path, struct source_identity times);
void findings_free(struct findings *findings);
DEFINE_OWNER(findings, findings_free)

// A lasting copy of `text`, the same one for equal texts. NULL stays NULL.
const char *findings_intern(struct findings *findings, const char *text);
// The same, and frees `text`.
const char *findings_adopt(struct findings *findings, char *text);
// Of several troubles, one is kept, and the same one in any order.
PRINTF_LIKE(2) void findings_note_trouble(struct findings *findings, const char *format, ...);
void findings_await(struct findings *findings, const char *path);
void findings_note_input(struct findings *findings, const char *path);

// `path` must be interned.
void findings_note_checksum(struct findings *findings, const char *path, const char *md5);
struct source_identity findings_source_identity(struct findings *findings, const char *path);
