// What the threads that analyse one binary share. Any of them may call these.
#pragma once

#include "libcommon/io/cleanup.h"
#include "libcommon/messages/error.h"

#include <glib.h>

struct findings {
    GStringChunk *strings;
    const char *no_file; // stands for the source of code that has none
    char *trouble;       // why some debug information could not be read, or NULL
    struct outlines *outlines;
    GMutex lock;
};

// A lasting copy of `text`, the same one for equal texts. NULL stays NULL.
const char *findings_intern(struct findings *findings, const char *text);
// The same, and frees `text`.
const char *findings_adopt(struct findings *findings, char *text);
// Of several troubles, one is kept.
PRINTF_LIKE(2) void findings_note_trouble(struct findings *findings, const char *format, ...);
