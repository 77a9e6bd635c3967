// Reads the two kinds of file in which a runtime names its generated code: perf maps and jitdump.
// Signal-safe.
#pragma once

#include "libcommon/primitives/cursor.h"

enum code_list_format { PERF_MAP, JITDUMP, CODE_LIST_FORMATS };

// A longer name is cut, and a larger function ignored.
enum { CODE_NAME_MAX = 1024, CODE_SIZE_MAX = 16 << 20 };
// So many bytes are enough to read any entry, but for a perf map's line that is longer still.
enum { CODE_LIST_WINDOW = 64 << 10 };

struct listed_code {
    uint64_t start, size; // the size is 0 if the entry names no code
    uint64_t moved_from;  // if not 0, it has the name of the code that was there
    int64_t time_ns;      // on CLOCK_MONOTONIC; 0 if that is not known
    const char *name;     // in the input
    size_t name_length;
};

// Starts zeroed, but for its format.
struct code_list {
    enum code_list_format format;
    uint64_t offset; // in the file, of the next entry
    bool is_broken, is_within_line, has_times;
};

// `in` holds the file from the list's offset on, and both move past the entry. False if there is no
// whole entry yet, or if the list is broken.
bool code_list_next(struct code_list *list, struct cursor *in, struct listed_code *code);
