// Reads an interpreter's objects without ever faulting. A signal can arrive between any two of its
// stores, so a pointer may be stale or not yet written.
// Signal-safe.
#pragma once

#include "hpcrun/callpath/python/interpreter.h"
#include "hpcrun/loader/readable.h"

enum { READER_PAGES = 64 };

// For one call path: memory may be unmapped before the next.
struct reader {
    struct interpreter *interpreter;
    const struct python_layout *layout;
    struct window stack;
    bool has_failed;               // sticks, until the caller clears it
    uintptr_t pages[READER_PAGES]; // the last byte of each that was found readable
};

static inline bool reader_has_page(struct reader *reader, uintptr_t address)
{
    uintptr_t last = address | (SMALLEST_PAGE - 1);
    uintptr_t *known = &reader->pages[address / SMALLEST_PAGE % READER_PAGES];
    if (*known != last && !window_holds_word(reader->stack, address) &&
        !window_holds_word(reader->interpreter->runtime, address) && !is_readable(address, 1))
        return false;
    *known = last;
    return true;
}

// Whether an object's first `size` bytes, which are less than a page, can be read.
static inline bool reader_reaches(struct reader *reader, uintptr_t object, size_t size)
{
    bool reaches = object % sizeof object == 0 && reader_has_page(reader, object) &&
                   reader_has_page(reader, object + size - 1);
    reader->has_failed |= !reaches;
    return reaches;
}

// 0 on failure.
static inline uintptr_t reader_word(struct reader *reader, uintptr_t address)
{
    return reader_reaches(reader, address, sizeof address) ? load_word(address) : 0;
}

static inline int32_t load_int(uintptr_t address)
{
    int32_t value;
    memcpy(&value, (const void *)address, sizeof value);
    return value;
}
