// The function and line that a Python frame stands at.
// Signal-safe.
#pragma once

#include "hpcrun/callpath/python/reader.h"

struct place {
    uint32_t function; // from recording_add_function; 0 for a frame that tracebacks leave out
    uint32_t line;
};

enum { PLACE_SETS = 256, PLACE_WAYS = 4 };

// A thread's recent places. Starts zeroed.
struct place_cache {
    struct known_place {
        uint64_t by_address, by_content;
        struct place place;
    } sets[PLACE_SETS][PLACE_WAYS];
};

// `frame` has been reached. The reader fails if it leads to no live code object.
struct place place_of_frame(struct place_cache *cache, struct reader *reader, uintptr_t frame);
