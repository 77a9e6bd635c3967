// The client of `hpcfnbounds -s`. Questions are rare, so each gets a server of its own, which the
// program can neither see nor disturb: it has no descriptor to close and no child to wait for.
#pragma once

#include "libcommon/messages/fnbounds_wire.h"

#include <stddef.h>

// The words of a reply. They are never freed.
struct bounds_table {
    const uint64_t *words;
    size_t count;
};

// Takes what the server needs from the environment, before the program can change it.
void bounds_client_start(void);

// Signal-safe. Empty if the server refuses the file, dies or stays silent; after a silence no
// further server is started.
struct bounds_table bounds_query(enum syserv_type query, const char *path);

// Signal-safe. Of the table's records, which have `width` words and ascend by their first, the
// last that begins at or below `elf_addr`; or NULL.
const uint64_t *bounds_record_before(const struct bounds_table *table, size_t width,
                                     uint64_t elf_addr);
