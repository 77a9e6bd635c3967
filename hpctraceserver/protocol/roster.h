// The trace lines as an hpcserver client knows them: by a process and a thread number, which its
// filters then match.
#pragma once

#include "hpctraceserver/engine/served.h"

struct line_id {
    int32_t process;
    int16_t thread; // -1 unless the run has both several ranks and several threads
};

// One for each line of the timeline. Free with g_free.
struct line_id *roster_new(const struct served *served);

struct id_range {
    int32_t min, max, stride;
};

struct line_filter {
    struct line_pattern {
        struct id_range process, thread;
    } * patterns;
    uint32_t pattern_count;
    bool exclude; // hides the lines that match any pattern; otherwise it shows only those
};

// Writes the numbers of the lines that pass to `lines`, and returns how many they are.
// Without patterns all do.
uint32_t roster_filter(const struct line_id *roster, uint32_t line_count,
                       const struct line_filter *filter, uint32_t *lines);
