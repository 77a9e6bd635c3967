// The .debug_frame section of a binary, where compilers put the unwind tables under -g when they
// are told to write no .eh_frame. It is not loaded with the binary, and has no index.
// Signal-safe.
#pragma once

#include "libcommon/primitives/eh_frame/eh_frame.h"

#include <stdatomic.h>

// Starts zeroed. Threads share it without waiting for each other.
struct debug_frame {
    atomic_bool is_taken; // by the thread that opens or indexes it
    bool was_sought;
    struct eh_section section;
    size_t indexed_size;
    uint32_t entry_count;
    struct indexed_entry *entries;
    _Atomic uint32_t *_Atomic pages; // for each page of code, the last entry that starts in it
};

struct mapping;

// The entry that covers `address` in `mapping`, with process addresses. The first call maps the
// section, and each indexes a bounded part of it, so early calls may miss an entry in a large one.
bool debug_frame_find(const struct mapping *mapping, uintptr_t address, struct fde *fde);
