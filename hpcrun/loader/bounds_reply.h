// Reads what the bounds server says, which may be anything.
// Signal-safe.
#pragma once

#include "libcommon/messages/fnbounds_wire.h"

#include <stdbool.h>
#include <stddef.h>

// A longer reply is refused at its header: 32 MiB, for 4 million functions or 2 million variables.
enum { BOUNDS_MAX_WORDS = 1 << 22 };

// The words of a reply, in pages of `size` bytes from pages_map.
struct bounds_table {
    const uint64_t *words;
    size_t count, size;
};

struct bounds_channel {
    bool (*receive)(void *context, void *bytes, size_t size); // all of them, or false
    void *context;
};

// The length field of the next message, or -1 if anything but one of that type arrives.
int64_t bounds_reply_expect(struct bounds_channel channel, enum syserv_type type);

// The answer to a query. Empty for a refusal, and for one that is damaged, cut short or too long.
struct bounds_table bounds_reply_read(struct bounds_channel channel);

// Of the table's records, which have `width` words and ascend by their first, the last that begins
// at or below `elf_addr`; or NULL.
const uint64_t *bounds_record_before(const struct bounds_table *table, size_t width,
                                     uint64_t elf_addr);
